import { useEffect, useEffectEvent, useState } from "react";
import { useSearchParams } from "react-router";

/** A value once it has stopped changing. */
export function useSettled<T>(value: T, milliseconds: number): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), milliseconds);
    return () => clearTimeout(timer);
  }, [value, milliseconds]);
  return settled;
}

/** The value, or while there is none, the last one that there was. */
export function useLast<T>(value: T | null | undefined): T | undefined {
  const [last, setLast] = useState(value ?? undefined);
  if (value != null && value !== last) setLast(value);
  return value ?? last;
}

export function useNow(milliseconds: number): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), milliseconds);
    return () => clearInterval(timer);
  }, [milliseconds]);
  return now;
}

/** What is selected on a page is kept in its address, so that the address can be shared. */
export function useAddress() {
  const [parameters, setParameters] = useSearchParams();
  const change = (changes: Record<string, string | undefined>) => {
    const next = new URLSearchParams(location.search);
    for (const [name, value] of Object.entries(changes)) {
      if (value) next.set(name, value);
      else next.delete(name);
    }
    setParameters(next, { replace: true });
  };
  return [Object.fromEntries(parameters) as Partial<Record<string, string>>, change] as const;
}

/** Runs an action on Ctrl, or Command, with a key. */
export function useShortcut(key: string, action: () => void) {
  const handle = useEffectEvent((event: KeyboardEvent) => {
    if (event.key === key && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      event.stopPropagation();
      action();
    }
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => handle(event);
    addEventListener("keydown", listener, true);
    return () => removeEventListener("keydown", listener, true);
  }, []);
}
