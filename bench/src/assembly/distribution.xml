<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>distribution</id>
  <formats>
    <format>tar.gz</format>
  </formats>

  <files>
    <!-- The checkout's own script, which builds nothing when it finds ../lib/tensorfeed-cli.jar. -->
    <file>
      <source>${project.basedir}/../tensorfeed</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>${project.basedir}/../cli/target/tensorfeed-cli.jar</source>
      <outputDirectory>lib</outputDirectory>
    </file>
    <file>
      <source>${project.build.directory}/tensorfeed-bench.jar</source>
      <outputDirectory>lib</outputDirectory>
    </file>
    <file>
      <source>${project.basedir}/../job/target/tensorfeed-flink-job.jar</source>
      <outputDirectory>job</outputDirectory>
    </file>
    <!-- The checkout's README speaks of building, which the archive does not need. -->
    <file>
      <source>${project.basedir}/src/assembly/README.md</source>
    </file>
  </files>

  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <excludes>
        <exclude>io.tensorfeed:tensorfeed-cli</exclude>
      </excludes>
    </dependencySet>
  </dependencySets>

  <fileSets>
    <fileSet>
      <directory>${project.basedir}/../job/target/flink-lib</directory>
      <outputDirectory>job/flink-lib</outputDirectory>
    </fileSet>
    <fileSet>
      <directory>${project.basedir}/..</directory>
      <outputDirectory>.</outputDirectory>
      <includes>
        <include>LICENSE</include>
        <include>docs/**</include>
        <include>deploy/**</include>
        <include>examples/**</include>
        <include>python/**</include>
        <include>schemas/src/main/avro/**</include>
      </includes>
      <excludes>
        <exclude>**/target/**</exclude>
        <exclude>**/build/**</exclude>
        <exclude>**/*.egg-info/**</exclude>
        <exclude>**/__pycache__/**</exclude>
        <exclude>**/.*_cache/**</exclude>
      </excludes>
    </fileSet>
  </fileSets>
</assembly>
