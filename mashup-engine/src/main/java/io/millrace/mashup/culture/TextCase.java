package io.millrace.mashup.culture;

/** Changes case one character at a time, as Windows does: the length never changes, and ß stays ß. */
public final class TextCase {
    private TextCase() {}

    public static String upper(String text, Culture culture) {
        boolean turkic = isTurkic(culture);
        char[] chars = text.toCharArray();
        for (int i = 0; i < chars.length; i++) {
            chars[i] = upper(chars[i], turkic);
        }
        return new String(chars);
    }

    public static String lower(String text, Culture culture) {
        boolean turkic = isTurkic(culture);
        char[] chars = text.toCharArray();
        for (int i = 0; i < chars.length; i++) {
            chars[i] = turkic && chars[i] == 'I' ? 'ı' : Character.toLowerCase(chars[i]);
        }
        return new String(chars);
    }

    /** Capitalises the first letter of each word. A digit does not end a word, but an apostrophe does. */
    public static String proper(String text, Culture culture) {
        char[] chars = lower(text, culture).toCharArray();
        boolean inWord = false;
        for (int i = 0; i < chars.length; i++) {
            char c = chars[i];
            if (Character.isLetter(c)) {
                chars[i] = inWord ? c : upper(c, isTurkic(culture));
                inWord = true;
            } else if (!Character.isDigit(c) && Character.getType(c) != Character.NON_SPACING_MARK) {
                inWord = false;
            }
        }
        return new String(chars);
    }

    /** The form in which two texts are equal exactly if they are equal ignoring case, in no culture's sense. */
    public static String fold(String text) {
        char[] chars = text.toCharArray();
        for (int i = 0; i < chars.length; i++) {
            char c = chars[i];
            chars[i] = c == 'ı' || c == 'ſ' ? c : upper(c, false);
        }
        return new String(chars);
    }

    private static char upper(char c, boolean turkic) {
        return turkic && c == 'i' ? 'İ' : c == 'µ' ? c : Character.toUpperCase(c);
    }

    private static boolean isTurkic(Culture culture) {
        String language = culture.locale().getLanguage();
        return language.equals("tr") || language.equals("az");
    }
}
