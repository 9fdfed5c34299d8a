<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.backprop</groupId>
    <artifactId>backprop</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>nn-export</artifactId>
  <description>Exporters to ONNX, C and Java.</description>

  <properties>
    <module.name>dev.backprop.export</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.backprop</groupId>
      <artifactId>nn-api</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.protobuf</groupId>
      <artifactId>protobuf-java</artifactId>
      <version>4.37.1</version>
    </dependency>
    <dependency>
      <groupId>dev.backprop</groupId>
      <artifactId>nn-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <!-- Exported Java matches labels with the very source that a model does. -->
      <resource>
        <directory>../../nn-api/src/main/java/dev/backprop/api</directory>
        <includes>
          <include>LabelMatcher.java</include>
        </includes>
        <targetPath>dev/backprop/export</targetPath>
      </resource>
    </resources>
  </build>

  <profiles>
    <!-- A build without tests, such as the launcher's, is spared 140 MB of downloads. -->
    <profile>
      <id>onnx-runtime</id>
      <activation>
        <property>
          <name>!maven.test.skip</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>com.microsoft.onnxruntime</groupId>
          <artifactId>onnxruntime</artifactId>
          <version>1.32.0</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
