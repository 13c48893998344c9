<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.millrace</groupId>
    <artifactId>millrace</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>spark</artifactId>
  <description>The optional add-on through which the compute engine reaches Spark Connect.</description>

  <properties>
    <add-on>${project.build.directory}/add-on</add-on>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.millrace</groupId>
      <artifactId>compute-engine</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-connect-client-jvm_2.13</artifactId>
      <version>4.2.0</version>
      <exclusions>
        <exclusion>
          <groupId>org.apache.logging.log4j</groupId>
          <artifactId>log4j-slf4j2-impl</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.scala-lang</groupId>
          <artifactId>scala-compiler</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>runtime</scope>
    </dependency>

    <dependency>
      <groupId>io.millrace</groupId>
      <artifactId>compute-engine</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.millrace</groupId>
      <artifactId>orchestrator</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.millrace</groupId>
      <artifactId>benchmarks</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- The add-on is a folder of jars. It is made before the tests, which load it as Millrace does. -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>process-classes</phase>
            <goals><goal>copy-dependencies</goal></goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputDirectory>${add-on}</outputDirectory>
              <silent>true</silent>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <id>add-on</id>
            <phase>process-classes</phase>
            <goals><goal>jar</goal></goals>
            <configuration>
              <classifier>add-on</classifier>
              <outputDirectory>${add-on}</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <argLine>-Xmx2g -XX:+UseSerialGC --add-opens=java.base/java.nio=ALL-UNNAMED -Dmillrace.spark=${add-on}</argLine>
          <classpathDependencyExcludes>
            <exclude>org.apache.spark:*</exclude>
          </classpathDependencyExcludes>
          <classesDirectory>${project.build.directory}/none</classesDirectory>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
