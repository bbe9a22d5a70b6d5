<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>archive</id>
  <formats>
    <format>tar.gz</format>
  </formats>

  <!-- Modes are given so that the builder's umask does not lock other users out. -->
  <fileSets>
    <fileSet>
      <directory>bin</directory>
      <fileMode>0755</fileMode>
      <directoryMode>0755</directoryMode>
    </fileSet>
    <fileSet>
      <directory>lib</directory>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
    </fileSet>
    <fileSet>
      <directory>../..</directory>
      <outputDirectory/>
      <includes>
        <include>CHANGELOG.md</include>
        <include>LICENSE</include>
        <include>README.md</include>
        <include>docs/**</include>
        <include>examples/**</include>
        <include>ingest/c/**</include>
        <include>ingest/python/**</include>
        <include>deploy/rankgrove.*</include>
        <include>deploy/monitoring/**</include>
      </includes>
      <excludes>
        <exclude>**/__pycache__/**</exclude>
        <exclude>**/target/**</exclude>
        <exclude>**/build/**</exclude>
      </excludes>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
    </fileSet>
    <fileSet>
      <directory>../../schemas/src/main/resources/io/rankgrove/schemas</directory>
      <outputDirectory>schemas</outputDirectory>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
    </fileSet>
  </fileSets>

  <!-- Laid out as the manifest of rankgrove.jar expects. -->
  <dependencySets>
    <dependencySet>
      <useProjectArtifact>false</useProjectArtifact>
      <includes>
        <include>io.rankgrove:rankgrove-cli</include>
      </includes>
      <outputFileNameMapping>rankgrove.jar</outputFileNameMapping>
      <fileMode>0644</fileMode>
    </dependencySet>
    <dependencySet>
      <useProjectArtifact>false</useProjectArtifact>
      <excludes>
        <exclude>io.rankgrove:rankgrove-cli</exclude>
      </excludes>
      <outputDirectory>lib</outputDirectory>
      <fileMode>0644</fileMode>
    </dependencySet>
  </dependencySets>
</assembly>
