<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, whose choices of other libraries' versions it would otherwise pass on. -->
  <groupId>dev.backprop</groupId>
  <artifactId>nn-bom</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>
  <description>The versions of Backprop's libraries.</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.backprop</groupId>
        <artifactId>nn-api</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.backprop</groupId>
        <artifactId>nn-runtime</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.backprop</groupId>
        <artifactId>nn-activations</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.backprop</groupId>
        <artifactId>nn-datasets</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.backprop</groupId>
        <artifactId>nn-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.backprop</groupId>
        <artifactId>nn-export</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.backprop</groupId>
        <artifactId>nn-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.backprop</groupId>
        <artifactId>nn-spark</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <!-- Lets mvn spotless:apply pass through this module. -->
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.12.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
