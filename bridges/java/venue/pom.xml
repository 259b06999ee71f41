<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>kitqueue</groupId>
    <artifactId>kitqueue-java</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>kitqueue-venue</artifactId>
  <description>The part of the plugin that needs no Bukkit type. It is private.</description>

  <properties>
    <maven.compiler.release>8</maven.compiler.release>
    <maven.compiler.testRelease>17</maven.compiler.testRelease>
    <lint>-Xlint:all,-options</lint>
  </properties>

  <dependencies>
    <dependency>
      <groupId>kitqueue</groupId>
      <artifactId>kitqueue-client</artifactId>
    </dependency>
    <!-- The server brings its own of these two. These are the oldest: those of 1.8.8. -->
    <dependency>
      <groupId>org.yaml</groupId>
      <artifactId>snakeyaml</artifactId>
      <version>1.15</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
      <version>2.2.4</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
