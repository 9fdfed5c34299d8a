package dev.backprop.runtime.internal.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backprop.runtime.internal.codegen.Precision;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class WarmUpTest {
  @Test
  void abandoningEndsTheThreadAndLetsAKernelEarnAnotherWarmUp() throws InterruptedException {
    AtomicReference<Thread> warming = new AtomicReference<>();
    CountDownLatch began = new CountDownLatch(1);
    Kernel slow =
        Kernel.of(
            Precision.FLOAT32,
            "abandoned",
            code -> {
              if (code.lanes() == 1) {
                return;
              }
              warming.set(Thread.currentThread());
              began.countDown();
              while (!Thread.currentThread().isInterrupted()) {
                LockSupport.park();
              }
            });
    Kernel waiting = Kernel.of(Precision.FLOAT32, "waiting", code -> {});
    assertThat(waiting.earnsWarmUp(Kernel.WORTH_WARMING)).isTrue();
    Call call =
        new KernelContext(Precision.FLOAT32, KernelPath.AUTO).call("unused", code -> {}, 0, 0);
    WarmUp.start(slow, call);
    assertThat(began.await(60, TimeUnit.SECONDS)).isTrue();
    WarmUp.start(waiting, call);
    WarmUp.abandonAll();
    assertThat(warming.get().isAlive()).isFalse();
    assertThat(waiting.earnsWarmUp(Kernel.WORTH_WARMING)).isTrue();
  }

  @Test
  void anErrorInOneWarmUpDoesNotStopTheNext() throws InterruptedException {
    for (int attempt = 0; attempt < 2; attempt++) {
      CountDownLatch tried = new CountDownLatch(1);
      Kernel broken =
          Kernel.of(
              Precision.FLOAT32,
              "broken " + attempt,
              code -> {
                if (code.lanes() > 1) {
                  tried.countDown();
                  throw new LinkageError("on purpose");
                }
              });
      Call call =
          new KernelContext(Precision.FLOAT32, KernelPath.AUTO).call("unused", code -> {}, 0, 0);
      WarmUp.start(broken, call);
      assertThat(tried.await(60, TimeUnit.SECONDS)).isTrue();
    }
  }
}
