package dev.bellows.settings;

import java.util.Locale;

/** Which stages that could start are made to wait. */
public enum ExecutionPolicy {
  ALL_AT_ONCE,
  PHASED,
  PRIORITIZE_UTILIZATION;

  /** As it is spelled in the setting. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
