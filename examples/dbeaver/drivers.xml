<?xml version="1.0" encoding="UTF-8"?>
<!-- Defines Millrace as a driver in DBeaver. docs/dbeaver.md says where this file and the jar go. -->
<drivers>
  <provider id="h2">
    <driver id="millrace" name="Millrace" description="H2, with heavy queries in a column engine"
        class="dev.millrace.Driver" url="jdbc:millrace:h2:{file}" custom="true" embedded="true">
      <library type="jar" path="${drivers_home}/millrace-jdbc-all.jar" custom="true"/>
      <!-- DBeaver otherwise picks its H2 support by the class name org.h2.Driver. -->
      <parameter name="meta-model" value="h2"/>
      <parameter name="omit-catalog" value="true"/>
      <parameter name="query-get-active-db" value="SELECT SCHEMA()"/>
      <parameter name="query-set-active-db" value="SET SCHEMA = ?"/>
    </driver>
  </provider>
</drivers>
