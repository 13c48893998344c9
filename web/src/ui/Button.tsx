import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";

interface Props extends ComponentProps<"button"> {
  look?: "primary" | "danger" | "quiet";
  icon?: LucideIcon;
  busy?: boolean;
}

export function Button({ look, icon: Icon, busy = false, disabled = false, children, ...rest }: Props) {
  return (
    <button type="button" className={`button ${look ?? ""}`} disabled={disabled || busy} {...rest}>
      {busy ? <LoaderCircle className="spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...rest }: Props & { label: string; icon: LucideIcon }) {
  return <Button className="button quiet icon" aria-label={label} title={label} {...rest} />;
}
