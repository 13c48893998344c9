<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.millrace</groupId>
    <artifactId>millrace</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>streaming</artifactId>
  <description>Streaming dataflows and push datasets: inputs, operators, checkpoints and live tables.</description>

  <dependencies>
    <dependency>
      <groupId>io.millrace</groupId>
      <artifactId>mashup-engine</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.millrace</groupId>
      <artifactId>workspaces</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.millrace</groupId>
      <artifactId>partitions</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.millrace</groupId>
      <artifactId>compute-engine</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- Only a server opens these inputs, and it provides their clients. -->
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-clients</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>com.azure</groupId>
      <artifactId>azure-messaging-eventhubs</artifactId>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>com.azure</groupId>
          <artifactId>azure-core-http-netty</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.millrace</groupId>
      <artifactId>mashup-engine</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka_2.13</artifactId>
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
              <!-- Maven resolves the jar even when tests are skipped, so it is built then too. -->
              <skip>false</skip>
              <includes>
                <include>io/millrace/streaming/KafkaBroker.class</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
