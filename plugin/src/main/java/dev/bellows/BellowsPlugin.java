package dev.bellows;

import dev.bellows.cache.BatchCacheSerializer;
import dev.bellows.interop.Explainer;
import dev.bellows.offload.EarlyExtensions;
import dev.bellows.offload.FallbackExplainer;
import dev.bellows.offload.OffloadExtensions;
import dev.bellows.optimizer.store.CteMaterialization;
import dev.bellows.replay.StageReplay;
import dev.bellows.scaling.Autoscaler;
import dev.bellows.settings.Capacity;
import dev.bellows.settings.EarlySizes;
import dev.bellows.settings.ExecutorCores;
import dev.bellows.settings.Settings;
import dev.bellows.settings.UnknownSettings;
import dev.bellows.task.SharedEngine;
import dev.bellows.ui.BellowsTab;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.api.plugin.SparkPlugin;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Turns Bellows on: {@code --conf spark.plugins=dev.bellows.BellowsPlugin}. */
public final class BellowsPlugin implements SparkPlugin {
  @Override
  public @Nullable DriverPlugin driverPlugin() {
    Optional<String> mismatch = SparkLine.mismatch();
    if (mismatch.isPresent()) {
      LoggerFactory.getLogger(BellowsPlugin.class)
          .warn("Bellows is off and queries run on plain Spark: {}", mismatch.get());
      return null;
    }
    return new DriverPlugin() {
      @Override
      public Map<String, String> init(SparkContext context, PluginContext plugin) {
        SparkConf conf = context.conf();
        Settings.check(conf);
        ExecutorCores.watchOnDriver(context);
        Capacity.reserve(conf);
        EarlySizes.refresh(context);
        String extensions = "spark.sql.extensions";
        conf.set(extensions, EarlyExtensions.class.getName() + "," + conf.get(extensions, ""));
        append(conf, extensions, OffloadExtensions.class);
        append(conf, Explainer.SETTING, FallbackExplainer.class);
        conf.setIfMissing("spark.sql.cache.serializer", BatchCacheSerializer.class.getName());
        BellowsListener.addUnlessNamed(context);
        BellowsTab.addTo(context);
        Autoscaler.addTo(context);
        UnknownSettings.warnOf(Stream.of(conf.getAll()).map(setting -> setting._1()).toList());
        return Map.of();
      }

      @Override
      public Object receive(Object message) {
        return StageReplay.answer(message);
      }

      @Override
      public void shutdown() {
        CteMaterialization.shutdown();
        SharedEngine.close();
      }
    };
  }

  @Override
  public @Nullable ExecutorPlugin executorPlugin() {
    if (SparkLine.mismatch().isPresent()) {
      return null;
    }
    return new ExecutorPlugin() {
      private CompletableFuture<?> opening = CompletableFuture.completedFuture(null);

      // Unpacking and loading the library takes a second, which the first query need not wait for.
      @Override
      public void init(PluginContext plugin, Map<String, String> fromDriver) {
        ExecutorCores.noteOnExecutor(plugin.conf());
        if (Settings.startsEnabled(plugin.conf())) {
          opening = CompletableFuture.supplyAsync(SharedEngine::get, BellowsPlugin::inBackground);
        }
      }

      @Override
      public void shutdown() {
        opening.join();
        SharedEngine.close();
      }
    };
  }

  /** Unlike a pool's thread, this one has the class loader that holds the jars of --jars. */
  private static void inBackground(Runnable work) {
    Thread thread = new Thread(work, "bellows-start");
    thread.setDaemon(true);
    thread.start();
  }

  /** Adds a class to a list that may hold the user's own. */
  private static void append(SparkConf conf, String key, Class<?> type) {
    conf.set(
        key,
        Stream.concat(Arrays.stream(conf.get(key, "").split(",", -1)), Stream.of(type.getName()))
            .map(String::strip)
            .filter(name -> !name.isEmpty())
            .distinct()
            .collect(Collectors.joining(",")));
  }
}
