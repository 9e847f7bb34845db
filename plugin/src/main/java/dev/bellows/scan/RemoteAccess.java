package dev.bellows.scan;

import dev.bellows.interop.Scala;
import java.io.Serializable;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.util.SerializableConfiguration;

/** What a task needs to fetch a file table's files: Hadoop's settings, with the credentials. */
record RemoteAccess(Broadcast<SerializableConfiguration> hadoop) implements Serializable {
  static RemoteAccess of(FileSourceScanExec scan) {
    return new RemoteAccess(
        scan.sparkContext()
            .broadcast(
                new SerializableConfiguration(settingsOf(scan.relation())),
                Scala.tag(SerializableConfiguration.class)));
  }

  static Configuration settingsOf(HadoopFsRelation table) {
    return table.sparkSession().sessionState().newHadoopConfWithOptions(table.options());
  }

  Configuration settings() {
    return hadoop.value().value();
  }

  StoredFile file(URI location) {
    return new HadoopFile(new Path(location), settings());
  }
}
