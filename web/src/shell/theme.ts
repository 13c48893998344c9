const KEY = "millrace.theme";

export const THEMES = [
  ["system", "As the system"],
  ["light", "Light"],
  ["dark", "Dark"],
] as const;

export const storedTheme = () => localStorage.getItem(KEY) ?? "system";

export function applyTheme(theme: string) {
  document.documentElement.dataset.theme = theme;
  localStorage.setItem(KEY, theme);
}
