<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>typed-hql</groupId>
  <artifactId>tpc-data</artifactId>
  <version>1</version>
  <dependencies>
    <dependency><groupId>io.trino.tpcds</groupId><artifactId>tpcds</artifactId><version>1.4</version></dependency>
    <dependency><groupId>io.trino.tpch</groupId><artifactId>tpch</artifactId><version>1.2</version></dependency>
  </dependencies>
</project>
