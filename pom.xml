<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.bellows</groupId>
  <artifactId>bellows-parent</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>

  <name>Bellows</name>
  <description>Runs unchanged Spark SQL in a native engine, with Spark's own answers.</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <modules>
    <module>engine</module>
    <module>insight</module>
    <module>pages</module>
    <module>plugin</module>
    <module>lake</module>
    <module>benchmarks</module>
    <module>cli</module>
  </modules>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <maven.compiler.release>17</maven.compiler.release>

    <spark.version>4.1.4</spark.version>
    <spark.line>4.1</spark.line>
    <scala.version>2.13.17</scala.version>
    <!-- These four are the versions that Spark brings. -->
    <arrow.version>18.3.0</arrow.version>
    <jackson.version>2.21.2</jackson.version>
    <protobuf.version>4.33.0</protobuf.version>
    <hadoop.version>3.4.2</hadoop.version>
    <aws.version>2.59.7</aws.version>
    <iceberg.version>1.12.0</iceberg.version>
    <kafka.version>4.2.0</kafka.version>
    <flink.version>2.1.1</flink.version>

    <excludedGroups>long</excludedGroups>
    <errorprone.options>-Xplugin:ErrorProne -XepDisableWarningsInGeneratedCode</errorprone.options>
    <!-- Tests, and the JVMs that they start, end before the optimizing compiler would pay. -->
    <test.jit.options>-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=400m</test.jit.options>
    <!-- What Spark's own launcher passes to every JVM. -->
    <spark.jvm.options>
      --add-opens=java.base/java.lang=ALL-UNNAMED --add-opens=java.base/java.lang.invoke=ALL-UNNAMED
      --add-opens=java.base/java.io=ALL-UNNAMED --add-opens=java.base/java.net=ALL-UNNAMED
      --add-opens=java.base/java.nio=ALL-UNNAMED --add-opens=java.base/java.util=ALL-UNNAMED
      --add-opens=java.base/java.util.concurrent=ALL-UNNAMED --add-opens=java.base/sun.nio.ch=ALL-UNNAMED
      --add-opens=java.base/sun.util.calendar=ALL-UNNAMED
    </spark.jvm.options>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>5.14.5</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>org.apache.spark</groupId>
        <artifactId>spark-sql_2.13</artifactId>
        <version>${spark.version}</version>
      </dependency>
      <dependency>
        <groupId>org.apache.kafka</groupId>
        <artifactId>kafka-clients</artifactId>
        <version>${kafka.version}</version>
      </dependency>
      <dependency>
        <groupId>org.duckdb</groupId>
        <artifactId>duckdb_jdbc</artifactId>
        <version>2.0.0.1</version>
      </dependency>
      <dependency>
        <groupId>com.google.protobuf</groupId>
        <artifactId>protobuf-java</artifactId>
        <version>${protobuf.version}</version>
      </dependency>
      <dependency>
        <groupId>org.apache.hadoop</groupId>
        <artifactId>hadoop-aws</artifactId>
        <version>${hadoop.version}</version>
        <scope>test</scope>
        <!-- The whole SDK is 600 MB; the parts below are all that S3 needs. -->
        <exclusions>
          <exclusion>
            <groupId>software.amazon.awssdk</groupId>
            <artifactId>bundle</artifactId>
          </exclusion>
        </exclusions>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.0</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.7</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.3.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.14.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.4.2</version>
        </plugin>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <version>3.8.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.5.4</version>
          <configuration>
            <!-- A small query keeps only one core busy. -->
            <forkCount>2</forkCount>
            <argLine>-Xmx3g -XX:+UseParallelGC ${spark.jvm.options}</argLine>
            <environmentVariables>
              <JAVA_TOOL_OPTIONS>${test.jit.options}</JAVA_TOOL_OPTIONS>
              <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
              <SPARK_SCALA_VERSION>2.13</SPARK_SCALA_VERSION>
            </environmentVariables>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <!-- Formatter, linter and type checks. -Dquick leaves them out, and the tests too. -->
    <profile>
      <id>checks</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <!-- It holds only tests. -->
      <modules>
        <module>conformance</module>
      </modules>
      <build>
        <plugins>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <version>3.5.0</version>
            <configuration>
              <java>
                <includes>
                  <include>src/**/*.java</include>
                </includes>
                <googleJavaFormat>
                  <version>1.28.0</version>
                </googleJavaFormat>
              </java>
              <scala>
                <scalafmt>
                  <version>3.8.1</version>
                  <file>${maven.multiModuleProjectDirectory}/.scalafmt.conf</file>
                </scalafmt>
              </scala>
            </configuration>
            <executions>
              <execution>
                <phase>validate</phase>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <showWarnings>true</showWarnings>
              <annotationProcessorPaths>
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>2.42.0</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.13.2</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs>
                    <arg>-Werror</arg>
                    <!-- The three left out are about Spark's jars, not this code. -->
                    <arg>-Xlint:all,-processing,-path,-classfile</arg>
                    <arg>-XDcompilePolicy=simple</arg>
                    <arg>--should-stop=ifError=FLOW</arg>
                    <arg>${errorprone.options} -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=dev.bellows</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs>
                    <arg>-Werror</arg>
                    <arg>-XDcompilePolicy=simple</arg>
                    <arg>--should-stop=ifError=FLOW</arg>
                    <arg>${errorprone.options} -Xep:NullAway:OFF</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <id>quick</id>
      <activation>
        <property>
          <name>quick</name>
        </property>
      </activation>
      <properties>
        <maven.test.skip>true</maven.test.skip>
      </properties>
    </profile>
    <!-- With -pl plugin -am, this builds the plug-in for another Spark. -->
    <profile>
      <id>spark-4.3</id>
      <activation>
        <property>
          <name>spark</name>
          <value>4.3</value>
        </property>
      </activation>
      <properties>
        <spark.line>4.3</spark.line>
        <spark.version>4.3.0</spark.version>
        <scala.version>2.13.18</scala.version>
        <arrow.version>19.0.0</arrow.version>
        <!-- Iceberg has no runtime for this Spark. -->
        <excludedGroups>long,iceberg,before-4.3</excludedGroups>
      </properties>
      <build>
        <directory>${project.basedir}/target/spark-4.3</directory>
      </build>
    </profile>
    <profile>
      <id>release</id>
      <modules>
        <module>release</module>
      </modules>
    </profile>
    <!-- -Dlong: every query in every mode, and the tests that start many JVMs. -->
    <profile>
      <id>long</id>
      <activation>
        <property>
          <name>long</name>
        </property>
      </activation>
      <properties>
        <excludedGroups>none</excludedGroups>
      </properties>
    </profile>
    <!-- The tests that need the shared folder or other programs, and no other. -->
    <profile>
      <id>cases</id>
      <properties>
        <test>*CasesTest,S3Test</test>
        <it.test>PySparkIT</it.test>
        <surefire.failIfNoSpecifiedTests>false</surefire.failIfNoSpecifiedTests>
      </properties>
    </profile>
  </profiles>
</project>
