import { ChevronDown, type LucideIcon } from "lucide-react";
import { type ReactNode, useId, useRef } from "react";
import { Button } from "./Button";

const LEAST_WIDTH = 232;

/** A button that opens a list of links and buttons. The browser's popover gives it Escape and the order of focus. */
export function Menu({
  label,
  icon,
  look,
  children,
}: {
  label: string;
  icon?: LucideIcon;
  look?: "primary" | "quiet";
  children: ReactNode;
}) {
  const id = useId();
  const list = useRef<HTMLDivElement>(null);
  const place = (button: HTMLElement) => {
    const { left, bottom } = button.getBoundingClientRect();
    list.current?.style.setProperty("inset", `${bottom + 4}px auto auto ${Math.min(left, innerWidth - LEAST_WIDTH)}px`);
  };
  return (
    <>
      <Button look={look} icon={icon} popoverTarget={id} onClick={(event) => place(event.currentTarget)}>
        <span className="clip">{label}</span>
        <ChevronDown />
      </Button>
      <div id={id} ref={list} popover="auto" className="menu" onClick={() => list.current?.hidePopover()}>
        <div className="choices">{children}</div>
      </div>
    </>
  );
}
