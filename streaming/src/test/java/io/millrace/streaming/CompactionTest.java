package io.millrace.streaming;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.partitions.live.Compaction;
import io.millrace.partitions.live.LiveTable;
import io.millrace.partitions.live.Micros;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CompactionTest {
    @Test
    void aTableKeepsFewFilesAndRewritesEachRowFewTimes() {
        for (int most : new int[] {1, 40, 3000}) {
            Random random = new Random(most);
            Compaction compaction = new Compaction(10_000, Micros.END);
            LiveTable table = LiveTable.empty(List.of(), 0);
            long rewritten = 0;
            for (int commit = 0; commit < 3000; commit++) {
                table = table.append(
                        new LiveTable.Chunk("c" + commit, 0, 1 + random.nextInt(most), 0, 0, 0, 0, 0, null));
                List<LiveTable.Chunk> parts = random.nextInt(3) == 0 ? List.of() : compaction.choose(table);
                if (!parts.isEmpty()) {
                    long rows = parts.stream().mapToLong(LiveTable.Chunk::rows).sum();
                    assertThat(rows).isLessThanOrEqualTo(10_000);
                    rewritten += rows;
                    table = table.replace(new Compaction.Merged(
                            parts,
                            new LiveTable.Chunk(
                                    "m" + commit,
                                    parts.get(0).first(),
                                    rows,
                                    parts.get(0).level() + 1,
                                    0,
                                    0,
                                    0,
                                    0,
                                    null),
                            List.of()));
                }
            }
            assertThat(table.rows()).isEqualTo(table.next());
            assertThat(table.chunks().size()).isLessThan(40 + (int) (table.rows() / 5000));
            assertThat(rewritten).isLessThan(5 * table.rows());
        }
    }
}
