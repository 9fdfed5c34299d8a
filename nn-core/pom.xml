<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.backprop</groupId>
    <artifactId>backprop</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>nn-core</artifactId>
  <description>Plugin discovery, pipelines, training and models.</description>

  <properties>
    <module.name>dev.backprop.core</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.backprop</groupId>
      <artifactId>nn-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.backprop</groupId>
      <artifactId>nn-runtime</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.inject</groupId>
      <artifactId>guice</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.guava</groupId>
      <artifactId>guava</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.yaml</groupId>
      <artifactId>snakeyaml</artifactId>
    </dependency>
    <dependency>
      <groupId>tools.jackson.jr</groupId>
      <artifactId>jackson-jr-objects</artifactId>
    </dependency>
    <dependency>
      <groupId>org.hipparchus</groupId>
      <artifactId>hipparchus-fft</artifactId>
    </dependency>
    <!-- Run time only: one dependency brings the built-in plugins, yet the core cannot name them. -->
    <dependency>
      <groupId>dev.backprop</groupId>
      <artifactId>nn-activations</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.backprop</groupId>
      <artifactId>nn-datasets</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.mockito</groupId>
      <artifactId>mockito-core</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-math3</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <argLine>--add-modules jdk.incubator.vector ${test.jvm}</argLine>
          <excludedGroups>no-vector-module,${excludedGroups}</excludedGroups>
        </configuration>
        <executions>
          <execution>
            <id>no-vector-module</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration combine.self="override">
              <groups>no-vector-module</groups>
              <excludedGroups>${excludedGroups}</excludedGroups>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>full</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <configuration>
              <!-- Threads are capped at the processor count, and the tests ask for seven. -->
              <argLine>--add-modules jdk.incubator.vector -XX:ActiveProcessorCount=7</argLine>
            </configuration>
            <executions>
              <execution>
                <id>narrow-vectors</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <argLine>--add-modules jdk.incubator.vector -XX:MaxVectorSize=16</argLine>
                  <groups>kernels</groups>
                </configuration>
              </execution>
              <execution>
                <id>no-fused-multiply-add</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <argLine>--add-modules jdk.incubator.vector -XX:MaxVectorSize=32 -XX:-UseFMA</argLine>
                  <groups>kernels</groups>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
