package io.millrace.compute.files;

import dk.brics.automaton.Automaton;
import dk.brics.automaton.RunAutomaton;
import java.util.Arrays;

/** A set of files, as a state table over their bytes. */
public final class ByteGrammar {
    static final int REJECTED = 0;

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
        table = new int[(machine.getSize() + 1) * width];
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
        int first = guess;
        int second = guess;
        int third = guess;
        int fourth = guess;
        int shortest = Math.min(Math.min(b - a, c - b), Math.min(d - c, end - d));
        for (int i = 0; i < shortest; i++) {
            first = table[first + classes[bytes[a + i] & 0xFF]];
            second = table[second + classes[bytes[b + i] & 0xFF]];
            third = table[third + classes[bytes[c + i] & 0xFF]];
            fourth = table[fourth + classes[bytes[d + i] & 0xFF]];
        }
        boolean guessedRight = step(first, bytes, a + shortest, b) == guess
                && step(second, bytes, b + shortest, c) == guess
                && step(third, bytes, c + shortest, d) == guess;
        return guessedRight ? step(fourth, bytes, d + shortest, end) : step(guess, bytes, a, end);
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
