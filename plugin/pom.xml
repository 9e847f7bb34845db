<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.bellows</groupId>
    <artifactId>bellows-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>bellows-plugin</artifactId>
  <description>The Spark plug-in. Its build also makes target/bellows.jar, which holds the engine.</description>

  <dependencies>
    <dependency>
      <groupId>dev.bellows</groupId>
      <artifactId>bellows-engine</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <version>4.3.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>net.alchim31.maven</groupId>
        <artifactId>scala-maven-plugin</artifactId>
        <version>4.9.6</version>
        <configuration>
          <scalaVersion>${scala.version}</scalaVersion>
          <!-- scalac only reads the Java sources; javac compiles them, with its checks. -->
          <recompileMode>all</recompileMode>
          <args>
            <arg>-Werror</arg>
            <arg>-Xlint</arg>
          </args>
          <jvmArgs>
            <jvmArg>-XX:TieredStopAtLevel=1</jvmArg>
          </jvmArgs>
        </configuration>
        <executions>
          <execution>
            <phase>process-resources</phase>
            <goals>
              <goal>compile</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.0</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <outputFile>${project.build.directory}/bellows.jar</outputFile>
              <!-- DuckDB and arrow-c-data bind JNI by class name, so they keep theirs. -->
              <relocations>
                <relocation>
                  <pattern>com.google.protobuf</pattern>
                  <shadedPattern>dev.bellows.shaded.protobuf</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>io.substrait</pattern>
                  <shadedPattern>dev.bellows.shaded.substrait</shadedPattern>
                </relocation>
              </relocations>
              <filters>
                <filter>
                  <artifact>io.substrait:core</artifact>
                  <includes>
                    <include>io/substrait/proto/**</include>
                  </includes>
                </filter>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <!-- The job's DriverManager must not load the engine's library. -->
                    <exclude>META-INF/services/java.sql.Driver</exclude>
                    <exclude>module-info.class</exclude>
                    <exclude>google/**</exclude>
                  </excludes>
                </filter>
              </filters>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
