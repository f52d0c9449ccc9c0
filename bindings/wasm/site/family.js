// The engine is one module for each family of games.
export const familyOf = (spec) => /konane|connect/.exec(spec.toLowerCase())?.[0] ?? "sowing";
