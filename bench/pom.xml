<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.tensorfeed</groupId>
    <artifactId>tensorfeed-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>tensorfeed-bench</artifactId>
  <description>The bench subcommand. As the last module, it also checks and packs all the others.</description>

  <dependencies>
    <dependency>
      <groupId>io.tensorfeed</groupId>
      <artifactId>tensorfeed-cli</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- NVDEC's own API, for the limit that video is measured against. -->
    <dependency>
      <groupId>org.bytedeco</groupId>
      <artifactId>nvcodec</artifactId>
      <version>${nvcodec.binding.version}</version>
    </dependency>
    <dependency>
      <groupId>org.bytedeco</groupId>
      <artifactId>nvcodec</artifactId>
      <version>${nvcodec.binding.version}</version>
      <classifier>linux-x86_64</classifier>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.4.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>tensorfeed-bench</finalName>
    <plugins>
      <!-- In a checkout, the launcher finds every library in one folder. -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeArtifactIds>nvcodec</includeArtifactIds>
              <outputDirectory>${project.basedir}/../cli/target/lib</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- A profile, so that a build without the archive does not even download the plugin. -->
    <profile>
      <id>archive</id>
      <activation>
        <property>
          <name>!skipArchive</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-assembly-plugin</artifactId>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>single</goal>
                </goals>
                <configuration>
                  <descriptors>
                    <descriptor>src/assembly/distribution.xml</descriptor>
                  </descriptors>
                  <finalName>tensorfeed-${project.version}</finalName>
                  <outputDirectory>${project.basedir}/../cli/target</outputDirectory>
                  <appendAssemblyId>false</appendAssemblyId>
                  <attach>false</attach>
                  <tarLongFileMode>posix</tarLongFileMode>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
