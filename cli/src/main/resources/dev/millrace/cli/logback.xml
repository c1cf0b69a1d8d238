<?xml version="1.0" encoding="UTF-8"?>
<!-- Warnings only, and away from the results on stdout. JAVA_OPTS=-Dlog.level=debug shows more. -->
<configuration>
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%level %logger{0}: %message%n</pattern>
    </encoder>
  </appender>
  <root level="${log.level:-warn}">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
