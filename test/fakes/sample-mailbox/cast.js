// Who writes the sample mail, and what its parts share.

export const DAY = 24;
export const READ = ['\\Seen'];
export const ANSWERED = ['\\Seen', '\\Answered'];

export const ALICE = 'Alice Hart <alice@example.org>';
export const BEN = 'Ben Okafor <ben@example.org>';
export const CARLA = 'Carla Mendes <carla@example.org>';
export const DANA = 'Dana Whitfield <dana@legal.example.com>';
export const MARCUS = 'Marcus Lee <marcus@movers.example.com>';
export const PRIYA = 'Priya Nair <priya@example.org>';
export const TOM = 'Tom Hart <tom@example.net>';
