// A fight of Qin. Each annotation, and each expected error, is a claim that `tsc` checks.
import createClient from "openapi-fetch";
import type { components, paths } from "./rouleau.js";

type Schemas = components["schemas"];

export async function fight(baseUrl: string, campaign: string, token: string) {
  const api = createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${token}` } });
  const params = { path: { campaign } };

  async function play(body: Schemas["QinCommand"]): Promise<Schemas["Entry"]> {
    const { data, error } = await api.POST("/v1/campaigns/{campaign}/entries", { params, body });
    if (error) throw new Error(`${error.code}: ${error.detail}`);
    if (!("type" in data)) throw new Error("a preview");
    return data;
  }

  const aspects = { metal: 2, water: 3, fire: 2, wood: 3, earth: 3 };
  await play({ type: "character.create", name: "Mei", aspects, weapons: { staff: { damage: 2 } } });
  await play({ type: "character.create", name: "Bandit", kind: "npc", aspects });
  await play({ type: "roll", formula: "2d6" });
  await play({
    type: "encounter.start",
    characters: ["Mei", "Bandit"],
    dice: { "mei.yin": 9, "mei.yang": 1, "bandit.yin": 2, "bandit.yang": 1 },
  });
  await play({ type: "chi.spend", character: "Mei", amount: 3 });
  const blow = await play({
    type: "attack",
    character: "Mei",
    target: "Bandit",
    weapon: "staff",
    dice: { yin: 1, yang: 9 },
  });
  const undo = await play({ type: "undo", entries: [blow.seq] });

  const { data: state } = await api.GET("/v1/campaigns/{campaign}/state", { params });
  const chi: number | undefined = state?.characters.mei.chi;
  return { chi, blow: told(blow), undo: told(undo) };
}

function told(entry: Schemas["Entry"]): string {
  switch (entry.type) {
    case "hidden":
      // @ts-expect-error: the table is not told what happened.
      return entry.text;
    case "roll": {
      const total: number | undefined = entry.result.total;
      // @ts-expect-error: a roll hits nobody.
      return `${total} ${entry.result.hit}`;
    }
    case "attack": {
      const hit: boolean | null | undefined = (entry.now ?? entry).result.hit;
      return hit ? "a hit" : "a miss";
    }
    case "undo":
      return `undone: ${entry.result.undone.join()}`;
    case "note":
      return entry.text;
    default:
      return entry.events.map((event) => (event.type === "ChiSpent" ? event.amount : "")).join();
  }
}

export const mistakes: Schemas["Command"][] = [
  // @ts-expect-error: no formula.
  { type: "roll" },
  // @ts-expect-error: no such command.
  { type: "dance" },
  // @ts-expect-error: a face is a number.
  { type: "roll", formula: "d6", dice: { roll: "six" } },
];

// @ts-expect-error: Chi is a number.
export const misread = (sheet: Schemas["Sheet"]): string | undefined => sheet.chi;
export const fear = (state: Schemas["State"]): number | undefined => state.fear;
