<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.headcount</groupId>
    <artifactId>headcount-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>headcount-interop</artifactId>
  <description>The sketches of DataSketches, postgresql-hll, Trino and BigQuery.</description>

  <dependencies>
    <dependency>
      <groupId>dev.headcount</groupId>
      <artifactId>headcount-sketch</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <Automatic-Module-Name>dev.headcount.interop</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>tests</id>
      <activation>
        <property>
          <name>!maven.test.skip</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>dev.headcount</groupId>
          <artifactId>headcount-testkit</artifactId>
          <version>${project.version}</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>org.apache.datasketches</groupId>
          <artifactId>datasketches-java</artifactId>
          <version>6.2.0</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>io.airlift</groupId>
          <artifactId>stats</artifactId>
          <version>235</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>com.google.zetasketch</groupId>
          <artifactId>zetasketch</artifactId>
          <version>0.1.0</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>com.code-intelligence</groupId>
          <artifactId>jazzer-junit</artifactId>
          <version>${jazzer.version}</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
