<?xml version="1.0" encoding="UTF-8"?>
<!-- Crawljax would otherwise spend time on logging every element of every state. -->
<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder><pattern>%level %logger{0}: %message%n%exception{3}</pattern></encoder>
  </appender>
  <logger name="org.openqa.selenium" level="ERROR"/>
  <root level="WARN"><appender-ref ref="console"/></root>
</configuration>
