package dev.bellows.write;

import org.apache.spark.sql.delta.NoOpTransactionExecutionObserver$;
import org.apache.spark.sql.delta.OptimisticTransaction;
import org.apache.spark.sql.delta.TransactionExecutionObserver;
import org.apache.spark.sql.delta.TransactionExecutionObserver$;
import scala.Function0;
import scala.Option;

/**
 * Makes each transaction that a thread starts a {@link DeltaTransaction}. Delta has no other point
 * at which its writer can be replaced.
 */
final class DeltaObserver implements TransactionExecutionObserver, Runnable {
  /** Takes the place of Delta's default on this thread, and of no other observer. */
  @Override
  public void run() {
    ThreadLocal<TransactionExecutionObserver> observer =
        TransactionExecutionObserver$.MODULE$.threadObserver();
    if (observer.get() instanceof NoOpTransactionExecutionObserver$) {
      observer.set(this);
    }
  }

  @Override
  public OptimisticTransaction startingTransaction(Function0<OptimisticTransaction> start) {
    OptimisticTransaction fresh = start.apply();
    return fresh.getClass() == OptimisticTransaction.class ? new DeltaTransaction(fresh) : fresh;
  }

  @Override
  public <T> T preparingCommit(Function0<T> prepare) {
    return prepare.apply();
  }

  @Override
  public void beginDoCommit() {}

  @Override
  public void beginBackfill() {}

  @Override
  public void beginPostCommit() {}

  @Override
  public void transactionCommitted() {}

  @Override
  public void transactionAborted() {}

  @Override
  public TransactionExecutionObserver createChild() {
    return this;
  }

  @Override
  public void advanceToNextThreadObserver() {}

  @Override
  public Option<TransactionExecutionObserver> nextObserver() {
    return Option.empty();
  }

  @Override
  public void nextObserver_$eq(Option<TransactionExecutionObserver> next) {}
}
