package io.millrace.compute.files;

import dk.brics.automaton.Automaton;
import dk.brics.automaton.RunAutomaton;
import java.util.Arrays;

/** A set of files, as a state table over their bytes. */
public final class ByteGrammar {
    static final int REJECTED = 0;
    private static final int STRIDE = 256;

    private final int[] classes = new int[256];
    private final int[] table;
    private final boolean[] accepting;
    private final int width;
    private final int start;

    /** @param files in which a character stands for the byte of that number */
    ByteGrammar(Automaton files) {
        RunAutomaton machine = new RunAutomaton(files, false);
        char[] firsts = machine.getCharIntervals();
        width = firsts.length;
        for (int b = 0; b < classes.length; b++) {
            int found = Arrays.binarySearch(firsts, (char) b);
            classes[b] = found >= 0 ? found : -found - 2;
        }
        // A state is the offset of its row in the table. The first row is the rejection, which nothing leaves.
        // Its length is a power of two, so that a mask can stand in for the check of each index.
        table = new int[2 * Integer.highestOneBit((machine.getSize() + 1) * width)];
        accepting = new boolean[machine.getSize() + 1];
        for (int state = 0; state < machine.getSize(); state++) {
            accepting[state + 1] = machine.isAccept(state);
            for (int i = 0; i < width; i++) {
                table[(state + 1) * width + i] = (machine.step(state, firsts[i]) + 1) * width;
            }
        }
        start = (machine.getInitialState() + 1) * width;
    }

    /** Any byte that UTF-8 text can hold, except NUL and these. */
    static Automaton anyBut(String excluded) {
        return Automaton.makeCharRange('\1', '\u00F7').minus(Automaton.makeCharSet(excluded));
    }

    /** Lines of one form, of which the last need not end. */
    static Automaton lines(Automaton line, Automaton ending) {
        return line.concatenate(ending).repeat().concatenate(line.optional());
    }

    int start() {
        return start;
    }

    /** The state after some more bytes. */
    int step(int from, byte[] bytes, int offset, int end) {
        int state = from;
        for (int i = offset; i < end; i++) {
            state = table[state + classes[bytes[i] & 0xFF]];
        }
        return state;
    }

    /**
     * As {@link #step}, but several times faster on many lines. Each look-up must wait for the one before, so four parts
     * are read side by side, on the guess that every line starts in the same state. A wrong guess is noticed.
     */
    int stepLines(int from, byte[] bytes, int offset, int end) {
        int a = nextLine(bytes, offset, end);
        int b = nextLine(bytes, a + (end - a) / 4, end);
        int c = nextLine(bytes, b + (end - b) / 3, end);
        int d = nextLine(bytes, c + (end - c) / 2, end);
        int guess = step(from, bytes, offset, a);
        int[] states = {guess, guess, guess, guess};
        int shortest = Math.min(Math.min(b - a, c - b), Math.min(d - c, end - d));
        for (int done = 0; done < shortest; done += STRIDE) {
            stepTogether(states, bytes, a + done, b + done, c + done, d + done, Math.min(STRIDE, shortest - done));
        }
        boolean guessedRight = step(states[0], bytes, a + shortest, b) == guess
                && step(states[1], bytes, b + shortest, c) == guess
                && step(states[2], bytes, c + shortest, d) == guess;
        return guessedRight ? step(states[3], bytes, d + shortest, end) : step(guess, bytes, a, end);
    }

    /** It is short and often called, so that Java compiles it soon, and once. */
    private void stepTogether(int[] states, byte[] bytes, int a, int b, int c, int d, int count) {
        int[] rows = table;
        int[] columns = classes;
        int first = states[0];
        int second = states[1];
        int third = states[2];
        int fourth = states[3];
        for (int i = 0; i < count; i++) {
            first = rows[(first + columns[bytes[a + i] & (columns.length - 1)]) & (rows.length - 1)];
            second = rows[(second + columns[bytes[b + i] & (columns.length - 1)]) & (rows.length - 1)];
            third = rows[(third + columns[bytes[c + i] & (columns.length - 1)]) & (rows.length - 1)];
            fourth = rows[(fourth + columns[bytes[d + i] & (columns.length - 1)]) & (rows.length - 1)];
        }
        states[0] = first;
        states[1] = second;
        states[2] = third;
        states[3] = fourth;
    }

    private static int nextLine(byte[] bytes, int offset, int end) {
        int position = offset;
        while (position < end && bytes[position] != '\n') {
            position++;
        }
        return Math.min(position + 1, end);
    }

    boolean accepts(int state) {
        return accepting[state / width];
    }
}
