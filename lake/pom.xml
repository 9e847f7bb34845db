<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.bellows</groupId>
    <artifactId>bellows-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>bellows-lake</artifactId>
  <description>Kafka to Iceberg, exactly once.</description>
  <packaging>pom</packaging>

  <modules>
    <module>broker</module>
    <module>core</module>
    <module>spark</module>
    <module>flink</module>
    <module>flink-local</module>
  </modules>

  <build>
    <finalName>${project.artifactId}</finalName>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <configuration>
            <!-- Otherwise a second build would shade the shaded jar. -->
            <forceCreation>true</forceCreation>
          </configuration>
        </plugin>
        <!-- Each engine runs the same scenarios. -->
        <plugin>
          <groupId>org.codehaus.mojo</groupId>
          <artifactId>build-helper-maven-plugin</artifactId>
          <version>3.6.0</version>
          <executions>
            <execution>
              <goals>
                <goal>add-test-source</goal>
              </goals>
              <configuration>
                <sources>
                  <source>../core/src/scenarios/java</source>
                </sources>
              </configuration>
            </execution>
          </executions>
        </plugin>
        <!-- A job's jar runs beside Iceberg's runtime for its engine, and uses the libraries inside that. -->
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
                <artifactSet>
                  <includes>
                    <include>dev.bellows:*</include>
                    <include>com.ethlo.time:itu</include>
                    <include>info.picocli:picocli</include>
                    <include>io.prometheus:*</include>
                    <include>org.apache.kafka:kafka-clients</include>
                    <include>org.postgresql:postgresql</include>
                    <include>org.snakeyaml:snakeyaml-engine</include>
                    <include>org.xerial:sqlite-jdbc</include>
                    <include>${job.extra}</include>
                  </includes>
                </artifactSet>
                <relocations>
                  <relocation>
                    <pattern>com.fasterxml</pattern>
                    <shadedPattern>org.apache.iceberg.shaded.com.fasterxml</shadedPattern>
                  </relocation>
                  <relocation>
                    <pattern>org.apache.avro</pattern>
                    <shadedPattern>org.apache.iceberg.shaded.org.apache.avro</shadedPattern>
                  </relocation>
                  <relocation>
                    <pattern>org.apache.parquet</pattern>
                    <shadedPattern>org.apache.iceberg.shaded.org.apache.parquet</shadedPattern>
                  </relocation>
                  <relocation>
                    <pattern>org.roaringbitmap</pattern>
                    <shadedPattern>org.apache.iceberg.shaded.org.roaringbitmap</shadedPattern>
                  </relocation>
                  <relocation>
                    <pattern>dev.bellows.pages</pattern>
                    <shadedPattern>dev.bellows.lake.shaded.pages</shadedPattern>
                  </relocation>
                  <relocation>
                    <pattern>org.snakeyaml</pattern>
                    <shadedPattern>dev.bellows.lake.shaded.snakeyaml</shadedPattern>
                  </relocation>
                </relocations>
                <filters>
                  <filter>
                    <artifact>*:*</artifact>
                    <excludes>
                      <exclude>**/module-info.class</exclude>
                    </excludes>
                  </filter>
                </filters>
                <transformers>
                  <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                  <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                    <mainClass>${job.main}</mainClass>
                  </transformer>
                </transformers>
              </configuration>
            </execution>
          </executions>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
