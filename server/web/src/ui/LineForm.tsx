import { Form } from "./Form";

interface Props {
  action: string;
  /** The input's label and placeholder. */
  prompt: string;
  maxLength: number | undefined;
  onSend(text: string): unknown;
}

/** One line of text, and the button that sends it. */
export function LineForm({ action, prompt, maxLength, onSend }: Props) {
  return (
    <Form inline action={action} onSubmit={(field) => onSend(field("text").trim())}>
      <input
        name="text"
        required
        autocomplete="off"
        enterKeyHint="send"
        maxLength={maxLength}
        placeholder={prompt}
        aria-label={prompt}
      />
    </Form>
  );
}
