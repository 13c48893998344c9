<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.millrace</groupId>
    <artifactId>millrace</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>server</artifactId>
  <description>What only a server needs, without HTTP: accounts, grants, the queue, schedules, editing, previews and hosted streams.</description>

  <dependencies>
    <dependency>
      <groupId>io.millrace</groupId>
      <artifactId>orchestrator</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- Only a server needs these, and it provides them. -->
    <dependency>
      <groupId>org.springframework.security</groupId>
      <artifactId>spring-security-crypto</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>jakarta.mail</groupId>
      <artifactId>jakarta.mail-api</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
