import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { type Me, signIn } from "../api/session";
import { Button } from "../ui/Button";
import { TextField } from "../ui/fields";
import { Notice } from "../ui/states";
import logo from "./logo.svg";

export function SignIn({ before }: { before: Me | undefined }) {
  const [name, setName] = useState("");
  const [password, setPassword] = useState("");
  const attempt = useMutation({ mutationFn: () => signIn(name, password, before), meta: { showsError: true } });
  return (
    <main>
      <title>Sign in · Millrace</title>
      <form
        className="card stack sign-in"
        onSubmit={(event) => {
          event.preventDefault();
          attempt.mutate();
        }}
      >
        <img src={logo} alt="" width={40} height={40} />
        <h1>Sign in to Millrace</h1>
        {before && <Notice tone="info">Your session has ended. Sign in again to carry on where you were.</Notice>}
        <TextField label="User name" autoComplete="username" autoFocus required value={name} onChange={setName} />
        <TextField
          label="Password"
          type="password"
          autoComplete="current-password"
          required
          value={password}
          onChange={setPassword}
        />
        {attempt.error && <Notice tone="bad">{attempt.error.message}</Notice>}
        <Button type="submit" look="primary" busy={attempt.isPending}>
          Sign in
        </Button>
        <p className="hint">A new server prints the admin's password when it first starts.</p>
      </form>
    </main>
  );
}
