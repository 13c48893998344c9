<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.millrace</groupId>
    <artifactId>millrace</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>compute-engine</artifactId>
  <description>Folds table plans through Calcite onto SQL engines, and answers the SQL of readers.</description>

  <dependencies>
    <dependency>
      <groupId>io.millrace</groupId>
      <artifactId>mashup-engine</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.millrace</groupId>
      <artifactId>partitions</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.calcite</groupId>
      <artifactId>calcite-core</artifactId>
    </dependency>
    <dependency>
      <groupId>com.h2database</groupId>
      <artifactId>h2</artifactId>
    </dependency>
    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
    </dependency>
    <dependency>
      <groupId>dk.brics</groupId>
      <artifactId>automaton</artifactId>
      <version>1.12-4</version>
    </dependency>
    <dependency>
      <groupId>io.millrace</groupId>
      <artifactId>mashup-engine</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.millrace</groupId>
      <artifactId>connectors</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.millrace</groupId>
      <artifactId>connectors</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <goals><goal>test-jar</goal></goals>
            <configuration>
              <!-- The Spark add-on runs the random pipelines. Maven resolves the jar even when tests are skipped. -->
              <skip>false</skip>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
