<?xml version="1.0" encoding="UTF-8"?>
<!-- The Selenium Grid that the tests run. Maven Central has it only as a library with dependencies. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>statewalk</groupId>
  <artifactId>test-grid</artifactId>
  <version>0</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency>
      <groupId>org.seleniumhq.selenium</groupId>
      <artifactId>selenium-grid</artifactId>
      <!-- `need_grid` gives it. -->
      <version>${grid.version}</version>
    </dependency>
  </dependencies>
</project>
