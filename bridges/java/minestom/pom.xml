<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>kitqueue</groupId>
    <artifactId>kitqueue-java</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>kitqueue-minestom</artifactId>
  <description>The bridge for Minestom, and a small server that uses it.</description>

  <dependencies>
    <dependency>
      <groupId>kitqueue</groupId>
      <artifactId>kitqueue-client</artifactId>
    </dependency>
    <dependency>
      <groupId>kitqueue</groupId>
      <artifactId>kitqueue-launcher</artifactId>
    </dependency>
    <dependency>
      <groupId>net.minestom</groupId>
      <artifactId>minestom</artifactId>
      <version>2025.10.05-1.21.8</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-jdk14</artifactId>
      <version>2.0.16</version>
      <scope>runtime</scope>
      <!-- Only for the example server: a dependent brings its own logging. -->
      <optional>true</optional>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <configuration>
          <outputFile>${project.build.directory}/kitqueue-example-server.jar</outputFile>
          <transformers>
            <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
              <mainClass>kitqueue.minestom.example.ExampleServer</mainClass>
            </transformer>
            <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
          </transformers>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <version>3.5.2</version>
        <configuration>
          <systemPropertyVariables>
            <kitqueue.root>${kitqueue.root}</kitqueue.root>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
