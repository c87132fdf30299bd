interface ChoicesProps {
  chosen: string;
  /** Each one's label, by its id. */
  choices: Record<string, string>;
  onChoose(id: string): void;
}

export function Choices({ chosen, choices, onChoose }: ChoicesProps) {
  return (
    <div class="row tabs">
      {Object.entries(choices).map(([id, label]) => (
        <button
          type="button"
          key={id}
          class="button"
          aria-pressed={id === chosen}
          onClick={() => onChoose(id)}
        >
          {label}
        </button>
      ))}
    </div>
  );
}
