package io.tensorfeed.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.settings.Backend;
import java.util.List;
import java.util.Set;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.runtime.tasks.mailbox.Mail;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What the operator does for its control. */
class RecipeControlTest {
    private final WatchedEnvironment environment = new WatchedEnvironment(name -> Set.of());
    private OneInputStreamOperatorTestHarness<FrameInput, FrameResult> harness;
    private ControlledTask task;
    private List<byte[]> restored;
    private boolean closed;

    @AfterEach
    void closeEverything() throws Exception {
        harness.getOperator().close();
        environment.close();
    }

    @Test
    void aFailureOnTheControlsThreadFailsTheTaskUnlessThatIsEnding() throws Exception {
        open(true, null);
        Runnable failure = () -> {
            throw new IllegalStateException("the thread died");
        };
        task.execute(failure);
        assertThatThrownBy(this::readMail).hasMessage("the thread died");

        task.execute(failure);
        harness.getOperator().finish();
        readMail();
        assertThat(closed).isTrue();
    }

    @Test
    void savedRecipesComeBackButNotAfterARunWithoutAControl() throws Exception {
        open(true, null);
        open(true, harness.snapshot(1, 0));
        assertThat(restored).containsExactly(new byte[] {7});

        open(false, harness.snapshot(2, 0));
        open(true, harness.snapshot(3, 0));
        assertThat(restored).isEmpty();
    }

    private void readMail() throws Exception {
        for (Mail mail : harness.getTaskMailbox().drain()) {
            mail.run();
        }
    }

    private void open(boolean controlled, OperatorSubtaskState state) throws Exception {
        if (harness != null) {
            harness.getOperator().close();
        }
        ConvertOperator<FrameResult> operator =
                new ConvertOperator<>(ConverterSettings.of().withBackend(Backend.CPU), Tensorfeed.RESULTS, null);
        if (controlled) {
            operator.controlWith((given, saved) -> {
                task = given;
                restored = saved;
                return new Idle();
            });
        }
        harness = new OneInputStreamOperatorTestHarness<>(operator, new FrameInputSerializer(), environment);
        harness.setup(new FrameResultSerializer());
        harness.initializeState(state);
        harness.open();
    }

    private final class Idle implements RecipeControl {
        @Override
        public long version() {
            return 0;
        }

        @Override
        public String problem() {
            return null;
        }

        @Override
        public byte[] save() {
            return new byte[] {7};
        }

        @Override
        public void close() {
            closed = true;
        }
    }
}
