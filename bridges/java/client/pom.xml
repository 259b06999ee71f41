<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>kitqueue</groupId>
    <artifactId>kitqueue-java</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>kitqueue-client</artifactId>
  <description>All of a bridge that is not a call into the game server.</description>

  <properties>
    <maven.compiler.release>8</maven.compiler.release>
    <maven.compiler.testRelease>17</maven.compiler.testRelease>
    <!-- From JDK 21, javac warns that release 8 is obsolete. Servers on 1.8 still need it. -->
    <lint>-Xlint:all,-options</lint>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.msgpack</groupId>
      <artifactId>msgpack-core</artifactId>
      <version>0.9.10</version>
      <!-- It is shaded in, so dependents must not get a second copy. -->
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
      <version>2.11.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <configuration>
          <relocations>
            <relocation>
              <pattern>org.msgpack</pattern>
              <shadedPattern>kitqueue.client.shaded.msgpack</shadedPattern>
            </relocation>
          </relocations>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
