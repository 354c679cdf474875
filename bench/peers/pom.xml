<?xml version="1.0" encoding="UTF-8"?>
<!-- Names the jars that Crawl.java needs. Maven only fetches them. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>statewalk</groupId>
  <artifactId>peers</artifactId>
  <version>0</version>
  <packaging>pom</packaging>
  <properties>
    <!-- The jars' manifests name one another without versions, and javac warns of those that it misses. -->
    <mdep.stripVersion>true</mdep.stripVersion>
  </properties>
  <dependencies>
    <dependency>
      <groupId>com.crawljax</groupId>
      <artifactId>crawljax-core</artifactId>
      <version>5.2.3</version>
      <exclusions>
        <!-- Some 900 MB of native code, for comparing states by their pictures. -->
        <exclusion>
          <groupId>org.bytedeco</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
