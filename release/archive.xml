<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>archive</id>
  <!-- Jars are compressed already. -->
  <formats>
    <format>tar</format>
  </formats>
  <files>
    <file>
      <source>bellows</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>../plugin/target/bellows.jar</source>
    </file>
    <file>
      <source>../cli/target/launcher/jvm-options</source>
      <outputDirectory>lib</outputDirectory>
    </file>
  </files>
  <fileSets>
    <fileSet>
      <directory>..</directory>
      <includes>
        <include>README.md</include>
        <include>LICENSE</include>
        <include>docs/**</include>
      </includes>
    </fileSet>
  </fileSets>
  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <!-- bellows.jar holds these. -->
      <excludes>
        <exclude>dev.bellows:bellows-plugin</exclude>
        <exclude>dev.bellows:bellows-engine</exclude>
        <exclude>dev.bellows:bellows-insight</exclude>
        <exclude>org.duckdb:*</exclude>
        <exclude>io.substrait:*</exclude>
        <exclude>org.apache.arrow:arrow-c-data</exclude>
      </excludes>
    </dependencySet>
  </dependencySets>
</assembly>
