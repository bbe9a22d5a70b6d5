package io.rankgrove.merge.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.schemas.Topics;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.Test;

class CatchUpTest {
  @Test
  void callersAreAnsweredAfterAnErrorAndAfterTheEnd() {
    Admin failing =
        (Admin)
            Proxy.newProxyInstance(
                Admin.class.getClassLoader(),
                new Class<?>[] {Admin.class},
                (proxy, method, arguments) -> {
                  throw new OutOfMemoryError("staged");
                });
    CatchUp catchUp =
        new CatchUp(
            CompletableFuture.completedFuture(new InputTopics(failing, new Topics("any"), 1)));
    Duration patience = Duration.ofSeconds(30);

    assertThat(catchUp.within(Duration.ZERO)).succeedsWithin(patience).isEqualTo(false);
    assertThat(catchUp.within(Duration.ZERO)).succeedsWithin(patience).isEqualTo(false);
    catchUp.close();
    assertThat(catchUp.within(Duration.ofDays(1))).isCompletedWithValue(false);
  }
}
