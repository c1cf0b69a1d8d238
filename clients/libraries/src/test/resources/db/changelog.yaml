databaseChangeLog:
  - changeSet:
      id: table
      author: test
      changes:
        - createTable:
            tableName: note
            columns:
              - column: {name: id, type: int, autoIncrement: true, constraints: {primaryKey: true}}
              - column: {name: words, type: varchar(40)}
  - changeSet:
      id: rows
      author: test
      dbms: h2
      changes:
        - insert:
            tableName: note
            columns:
              - column: {name: words, value: first; of two}
        - insert:
            tableName: note
            columns:
              - column: {name: words, value: second}
