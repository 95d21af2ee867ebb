// Generated from the server's OpenRPC document by `npm run types`. Do not edit.

export interface Methods {
  /** Lay a track from pieces, to a pose or a point, or through points. */
  lay_track: {
    params: {
      /** Where it starts. */
      from: TrackEnd;
      /** Its name, unique within its kind. Made up if left out. */
      id?: string;
      /** Whose it is. Only an admin may name another owner. */
      owner?: string;
      /** The game's own data. */
      meta?: Meta;
      /** Its straights and arcs. */
      pieces?: Array<PieceInput>;
      /** Where it ends. With no heading, it arrives at any. */
      to?: TrackEnd;
      /** Points to run smoothly through. */
      through?: Array<PointInput>;
      /** Of its curves on the way to `to`. */
      radius?: number;
      /** Percent, for pieces with none of their own. By default 0. */
      grade?: number;
      /** Degrees by which `pieces` are tipped. */
      pitch?: number;
      /** How `pitch` becomes height. */
      grade_rule?: "ideal" | "plywood";
      /** Metres a second. */
      speed_limit?: number | null;
      /** Over parts of it. A later one replaces an earlier where they overlap. */
      speed_limits?: Array<SpeedRangeInput>;
      /** Trains may only go forward. By default false. */
      one_way?: boolean;
      /** Closes it to trains of other classes. */
      only?: Array<string> | null;
      /** Routes that go the other way cost more. */
      preferred?: Direction | null;
    };
    result: TrackResult;
  };
  /** Lay the tracks that a set of tiles makes, all or none. */
  lay_tiles: {
    params: {
      /** The side of a cell. */
      tile_size: number;
      /** The kinds of tile, by name. */
      tileset: Record<string, TileKind>;
      /** Where they go. */
      tiles: Array<Tile>;
      /** Its name, unique within its kind. Made up if left out. */
      id?: string;
      /** Whose it is. Only an admin may name another owner. */
      owner?: string;
      /** The game's own data. */
      meta?: Meta;
      /** Make one track of each run of one-path tiles. By default true. */
      merge?: boolean;
      /** Cut runs between tiles to keep within this. */
      max_track_length?: number;
      /** For every track. */
      speed_limit?: number;
    };
    result: {
      /** Named ID.1, ID.2 and so on. */
      tracks: Array<string>;
      /** The dead ends. */
      open_ports: Array<OpenPort>;
      /** What the tracks join. Only in a transaction. */
      joins?: Array<Join>;
      /** Older tracks that they are in conflict with. Only in a transaction. */
      conflicts?: Array<Conflict>;
    };
  };
  /** Change a track's direction, or its speed limit in whole or in part. */
  set_track: {
    params: {
      /** The track. */
      track: string;
      /** Metres a second; null clears it. */
      speed_limit?: number | null;
      /** Trains may only go forward. */
      one_way?: boolean;
      /** Routes that go the other way cost more; null clears it. */
      preferred?: Direction | null;
      /** Closes it to trains of other classes; null opens it. */
      only?: Array<string> | null;
      /** Set the speed limit only from here. */
      from?: At;
      /** Set the speed limit only up to here. */
      to?: At;
    };
    result: TrackResult;
  };
  /** Remove a whole track, with its stops and signals. */
  remove_track: {
    params: {
      /** The track. */
      track: string;
    };
    result: Record<string, never>;
  };
  /** Lift part of a track. Stops, signals and trains on the rest stay. */
  lift_track: {
    params: {
      /** The track. */
      track: string;
      /** Where the gap begins. */
      from: At;
      /** Where it ends. */
      to: At;
      /** The name of the part after the gap, if there is one before it too. */
      id?: string;
    };
    result: {
      /** The track that is left before the gap. */
      before?: string;
      /** The track that is left after it, whose distances start from 0. */
      after?: string;
    };
  };
  /** Add a place for trains to halt at or pass. */
  add_stop: {
    params: {
      /** The track. */
      track: string;
      /** Its centre. */
      at: At;
      /** Its name, unique within its kind. Made up if left out. */
      id?: string;
      /** Whose it is. Only an admin may name another owner. */
      owner?: string;
      /** The game's own data. */
      meta?: Meta;
      /** By default the longest that fits. */
      length?: number;
      /** Stops that share this name are its platforms. */
      station?: string;
      /** It may run on past the track's ends, over plain joins. By default false. */
      over_joins?: boolean;
      /** How many trains may be bound for it at once; 0 closes it. */
      limit?: number | null;
      /** Trains that halt here leave the track. By default false. */
      depot?: boolean;
    };
    result: StopResult;
  };
  /** Change a stop's station or its limit. */
  set_stop: {
    params: {
      /** The stop. */
      stop: string;
      /** Makes it a platform of this station; null of none. */
      station?: string | null;
      /** How many trains may be bound for it at once; null for any number. */
      limit?: number | null;
    };
    result: StopResult;
  };
  /** Remove a stop. Orders that name it wait for it to come back. */
  remove_stop: {
    params: {
      /** The stop. */
      stop: string;
    };
    result: Record<string, never>;
  };
  /** Add a signal, which lets one train at a time into the block beyond it. */
  add_signal: {
    params: {
      /** The track. */
      track: string;
      /** Where it stands. */
      at: At;
      /** Its name, unique within its kind. Made up if left out. */
      id?: string;
      /** Whose it is. Only an admin may name another owner. */
      owner?: string;
      /** The game's own data. */
      meta?: Meta;
      /** It governs the trains that pass this way. By default "forward". */
      direction?: Direction;
      /** Stop every train that still can stop. By default false. */
      hold?: boolean;
    };
    result: SignalResult;
  };
  /** Hold a signal at stop, or let it work again. */
  set_signal: {
    params: {
      /** The signal. */
      signal: string;
      /** Stop every train that still can stop. */
      hold: boolean;
    };
    result: SignalResult;
  };
  /** Remove a signal. */
  remove_signal: {
    params: {
      /** The signal. */
      signal: string;
    };
    result: Record<string, never>;
  };
  /** Lock a turnout to one way, or free it. */
  set_junction: {
    params: {
      /** The junction. */
      junction: string;
      /** Up to one leg from each of its sides. None, or null, frees it. */
      lock: Array<Place> | null;
    };
    result: JunctionResult;
  };
  /** Put a train on a track or at a stop. */
  add_train: {
    params: {
      /** From the nose back. */
      cars: Array<CarInput>;
      /** Its name, unique within its kind. Made up if left out. */
      id?: string;
      /** Whose it is. Only an admin may name another owner. */
      owner?: string;
      /** The game's own data. */
      meta?: Meta;
      /** The track to put its nose on. */
      track?: string;
      /** Where on that track. */
      at?: At;
      /** Or place it as if it had just arrived here. */
      stop?: string;
      /** The way that it faces. From a depot, the cheaper unless given. By default "forward". */
      direction?: Direction;
      /** The last car leads, and `at` is where its end goes. */
      reversed?: boolean;
      /** Those that it trails back through, as in its state. */
      turnouts?: Array<TurnoutInput>;
      /** Metres a second. By default 30. */
      max_speed?: number;
      /** Metres a second squared. By default 1. */
      acceleration?: number;
      /** Metres a second squared. By default 1. */
      braking?: number;
      /** It may swap head and tail. By default true. */
      can_reverse?: boolean;
      /** Without power it is parked until it is coupled. By default true. */
      powered?: boolean;
      /** The higher goes first. By default 0. */
      priority?: number;
      /** Lets it use track whose `only` lists this. */
      class?: string | null;
      /** Its weight and pull. */
      traction?: Traction;
    };
    result: TrainResult;
  };
  /** Change a train's performance or its cars. */
  set_train: {
    params: {
      /** The train. */
      train: string;
      /** Replaces its cars, while it stands. The head stays put. */
      cars?: Array<CarInput>;
      /** Metres a second. */
      max_speed?: number;
      /** Metres a second squared. */
      acceleration?: number;
      /** Metres a second squared. */
      braking?: number;
      /** It may swap head and tail. */
      can_reverse?: boolean;
      /** False also drops its orders. It must be standing. */
      powered?: boolean;
      /** The higher goes first; null is 0. */
      priority?: number | null;
      /** Lets it use track whose `only` lists this; null clears it. */
      class?: string | null;
      /** Its weight and pull; null drops them. */
      traction?: Traction | null;
    };
    result: TrainResult;
  };
  /** Make a new train of a standing train's last cars, or its first. */
  uncouple: {
    params: {
      /** The train. */
      train: string;
      /** The index of the last car of the front part. */
      after_car: number;
      /** The part that stays this train. By default "front". */
      keep?: TrainPart;
      /** The new train's name. Made up if left out. */
      id?: string;
    };
    result: TrainResult;
  };
  /** Join two standing trains whose ends are at most 1 m apart. */
  couple: {
    params: {
      /** The train. */
      train: string;
      /** The train whose cars it takes, which is then gone. */
      other: string;
    };
    result: TrainResult;
  };
  /** Take a train off the track, moving or not. */
  remove_train: {
    params: {
      /** The train. */
      train: string;
    };
    result: Record<string, never>;
  };
  /** Replace a train's orders. */
  set_schedule: {
    params: {
      /** The train. */
      train: string;
      /** With none, it brakes to a halt. */
      orders: Array<Order>;
      /** Start again after the last order. By default true. */
      repeat?: boolean;
      /** Carry on with the order that has its present target, if there is one. By default false. */
      resume?: boolean;
      /** The order to start at otherwise. By default 0. */
      order?: number;
    };
    result: Record<string, never>;
  };
  /** Give up the present order and start the next. */
  skip_order: {
    params: {
      /** The train. */
      train: string;
    };
    result: Record<string, never>;
  };
  /** Let a held train go on. */
  release: {
    params: {
      /** The train. */
      train: string;
      /** The order to go on to, instead of the next. */
      order?: number;
    };
    result: {
      /** False if it was not held. */
      released: boolean;
    };
  };
  /** Drop a train's schedule and drive it by hand. */
  drive: {
    params: {
      /** The train. */
      train: string;
      /** The speed to make for. */
      speed?: number;
      /** Or the share of its force to use. */
      throttle?: number;
      /** With throttle, the share of its braking to use. By default 0. */
      brake?: number;
      /** With back, it stops and reverses first. Ahead calls that off. */
      direction?: "ahead" | "back";
      /** Couple to the first standing train of its owner's that it comes to. By default false. */
      couple?: boolean;
      /** Its choice at each turnout. By default "straight". */
      turn?: Turn;
    };
    result: Record<string, never>;
  };
  /** The cheapest way for a train to reach a stop or station. */
  find_route: {
    params: {
      /** The train. */
      train: string;
      /** The stop to reach. */
      stop?: string;
      /** Or the station. */
      station?: string;
      /** Ask as if the train stood at this stop. */
      from?: string;
    };
    result: {
      /** How far the head rolls. */
      length: number;
      /** How often the train reverses. */
      reversals: number;
      /** What the head runs over, in order. */
      legs: Array<Leg>;
      /** The stop that it ends at. */
      stop?: string;
      /** Seconds, with no other train about. */
      duration: number;
    };
  };
  /** The way that a train now means to run to its next halt, and its limits. */
  get_route: {
    params: {
      /** The train. */
      train: string;
      /** How many halts to foretell. By default 0. */
      halts?: number;
    };
    result: {
      /** How far the head rolls. */
      length: number;
      /** How often the train reverses. */
      reversals: number;
      /** What the head runs over, in order. */
      legs: Array<Leg>;
      /** The stop that it ends at. */
      stop?: string;
      /** The speed allowed now. */
      limit: number;
      /** The next speed allowed; `limit` if none differs. */
      next_limit: number;
      /** Where that begins; 0 if none differs. */
      next_limit_distance: number;
      /** How far the train may go. */
      authority: number;
      /** The next few that face it. */
      signals: Array<SignalAhead>;
      /** The next few at which a driver can still choose. */
      turnouts: Array<TurnoutAhead>;
      /** As many as were asked for, as far as the first hold. */
      halts: Array<Halt>;
    };
  };
  /** The place on any track that is nearest to a point. */
  nearest: {
    params: {
      /** East. */
      x: number;
      /** North. */
      y: number;
      /** How far to look, in plan. By default 10. */
      within?: number;
    };
    result: {
      /** East. */
      x: number;
      /** North. */
      y: number;
      /** Up. */
      z: number;
      /** Degrees anticlockwise from east. */
      heading: number;
      /** The track. */
      track: string;
      /** The distance along it. */
      at: number;
      /** From the point, in plan. */
      distance: number;
    };
  };
  /** The whole world. */
  get_state: {
    params: {
      /** Give each turnout its `position`. By default false. */
      positions?: boolean;
    };
    result: {
      /** The world's tick. */
      tick: number;
      /** As set_world left them. */
      settings: Settings;
      /** Every thing in the world. */
      state: State;
    };
  };
  /** A digest of everything that decides the world's future. */
  get_hash: {
    params: Record<string, never>;
    result: {
      /** The world's tick. */
      tick: number;
      /** Hexadecimal. */
      hash: string;
    };
  };
  /** The OpenRPC document that describes every method. */
  "rpc.discover": {
    params: Record<string, never>;
    result: Record<string, unknown>;
  };
  /** Replace the game's own data on a thing or a car. */
  set_meta: {
    params: {
      /** Replaces the whole of the old; null removes it. */
      meta: Meta | null;
      /** The track to change. */
      track?: string;
      /** Or the junction. */
      junction?: string;
      /** Or the stop. */
      stop?: string;
      /** Or the signal. */
      signal?: string;
      /** Or the train. */
      train?: string;
      /** One car of that train, as an index in `cars`. */
      car?: number;
    };
    result: Record<string, never>;
  };
  /** Change the world's settings. Those left out stay as they are. */
  set_world: {
    params: {
      /** Metres added to a route for a reversal; 200 at first. */
      reversal_penalty?: number;
      /** The extra cost of a metre with no engine leading; 0.5 at first. */
      push_penalty?: number;
      /** Trains keep this far apart in plan; 3 at first. */
      clearance?: number;
      /** Unless they are this far apart in height; 5 at first. */
      headroom?: number;
      /** With owner, track is closed to all but its owner and their guests; open at first. */
      access?: "open" | "owner" | null;
      /** Holds speed on a curve to sqrt(this x radius); null, as at first, for no limit. */
      lateral_acceleration?: number | null;
      /** Seconds that a train waits before `delayed`; 600 at first. */
      delayed_after?: number | null;
      /** What a route's cost measures; distance at first. */
      route_by?: RouteBy | null;
      /** The extra cost of a metre against a track's preferred direction; 1 at first. */
      wrong_way_penalty?: number | null;
    };
    result: Settings;
  };
  /** Say who else may use an owner's track, where access is by owner. */
  set_access: {
    params: {
      /** The owners to let in, in place of those before. */
      guests: Array<string>;
      /** Whose track it is. By default the caller's. */
      owner?: string;
    };
    result: Record<string, never>;
  };
  /** Each owner's guests. */
  get_access: {
    params: Record<string, never>;
    result: {
      /** By owner, for those who have any. */
      access: Record<string, Array<string>>;
    };
  };
  /** Give a track, a stop, a signal or a train to another owner. */
  set_owner: {
    params: {
      /** Its new owner; null for none. */
      owner: string | null;
      /** The track to hand over. */
      track?: string;
      /** Or the stop. */
      stop?: string;
      /** Or the signal. */
      signal?: string;
      /** Or the train. */
      train?: string;
    };
    result: Record<string, never>;
  };
  /** Make several edits, all or none. */
  transaction: {
    params: {
      /** Each sees what those before it did. */
      commands: Array<TransactionCommand>;
      /** Give the results, and change nothing. A viewer may. By default false. */
      dry_run?: boolean;
      /** For an admin: run with this player's rights, owner and quotas. */
      as?: {
        /** As a token's sub. */
        player: string;
        /** As a token's team. */
        team?: string;
      };
    };
    result: {
      /** One for each command. */
      results: Array<Record<string, unknown>>;
    };
  };
  /** Start or change this connection's stream of deltas. */
  subscribe: {
    params: {
      /** How trains are shown; events has no patches. By default "bogies". */
      detail?: "bogies" | "motion" | "events";
      /** Send movement on every Nth tick. By default 1. */
      every?: number;
      /** Keep to things that reach into this box. */
      region?: Region | null;
      /** Cut larger deltas into parts of this many bytes. By default 60000. */
      max_message?: number;
      /** Give each turnout its `position`. By default false. */
      positions?: boolean;
      /** First send the events after the one with this seq. */
      since?: number;
    };
    result: {
      /** The world's tick. */
      tick: number;
      /** That of the world's latest event, or 0. */
      seq: number;
      /** With since: some of those events are no longer kept. */
      missed?: boolean;
    };
  };
  /** End the stream of deltas. */
  unsubscribe: {
    params: Record<string, never>;
    result: Record<string, never>;
  };
  /** Show a token, choose a world, and learn the tick. */
  hello: {
    params: {
      /** The version that the client speaks. By default 1. */
      protocol?: number;
      /** The world to work in. A URL's ?world= changes the default. By default "default". */
      world?: string;
      /** An HS256 JWT. */
      token?: string;
      /** After one refusal, refuse every request until the next hello. */
      halt_on_error?: boolean;
      /** Enter the world even if it is set aside, to replace or remove it. */
      repair?: boolean;
    };
    result: {
      /** The version that the server speaks. */
      protocol: number;
      /** Its name and version. */
      server: string;
      /** Servers that share this give the same hashes. */
      simulation: number;
      /** The connection's world. */
      world: string;
      /** The world's tick. */
      tick: number;
      /** Ticks to a simulated second. */
      tick_rate: number;
      /** What the connection may do. */
      role: "viewer" | "player" | "admin";
      /** The token's sub. */
      player?: string;
      /** The token's team. */
      team?: string;
      /** The only methods that change anything which the token may call, if it says. */
      methods?: Array<string>;
    };
  };
  /** Run a paused world for some ticks, as fast as it can. */
  step: {
    params: {
      /** How many. */
      ticks: number;
    };
    result: {
      /** The world's tick. */
      tick: number;
    };
  };
  /** Pause a world, or run it faster or slower. */
  set_clock: {
    params: {
      /** Only `step` moves time. */
      paused?: boolean;
      /** Simulated seconds to a real one. */
      speed?: number;
    };
    result: {
      /** The world's tick. */
      tick: number;
      /** Only `step` moves time. */
      paused: boolean;
      /** Simulated seconds to a real one. */
      speed: number;
    };
  };
  /** Make an empty world. */
  create_world: {
    params: {
      /** Its name. Made up if left out. */
      id?: string;
      /** By default the server's. */
      tick_rate?: number;
      /** For random turns. */
      seed?: number;
      /** By default as the server was started. */
      paused?: boolean;
    };
    result: WorldInfo;
  };
  /** The worlds on this server. */
  list_worlds: {
    params: Record<string, never>;
    result: {
      /** Each world. */
      worlds: Array<WorldInfo>;
    };
  };
  /** Delete a world and all that is stored of it. */
  remove_world: {
    params: {
      /** The world. */
      world: string;
    };
    result: Record<string, never>;
  };
  /** Read the world as a file, a piece at a time. `sbctl export` does this. */
  export_world: {
    params: {
      /** The bytes read so far on this connection. 0 takes a new copy. By default 0. */
      offset?: number;
    };
    result: {
      /** The next piece, in base64. */
      data: string;
      /** The bytes in the whole file. */
      size: number;
      /** When the copy was taken. */
      tick: number;
      /** The copy's hash. */
      hash: string;
    };
  };
  /** Replace the world with an exported one, sent a piece at a time. `sbctl restore` does this. */
  restore_world: {
    params: {
      /** The next piece, in base64. */
      data: string;
      /** The bytes in the whole file. */
      size: number;
      /** The bytes sent so far on this connection. By default 0. */
      offset?: number;
      /** Replace even a world that has track. By default false. */
      replace?: boolean;
      /** The move that this copy is for. */
      ticket?: string;
    };
    result: {
      /** After the last piece: the world's tick. */
      tick?: number;
      /** After the last piece: its hash. */
      hash?: string;
    };
  };
  /** Take one stage in handing the world to another server. `sbctl move` does this. */
  move_world: {
    params: {
      /** In turn: expect at the target, freeze and leave at the source, and arrive at the target. */
      stage: "status" | "expect" | "freeze" | "leave" | "arrive" | "cancel";
      /** For expect and freeze: the other server. */
      url?: string;
      /** For expect and freeze: the world's id there. */
      world?: string;
      /** For freeze, leave and arrive: the one that expect gave. */
      ticket?: string;
      /** For leave: the hash of the copy that the target has. */
      hash?: string;
    };
    result: {
      /** Only a world that is here runs and takes commands. */
      state: "here" | "arriving" | "leaving" | "gone";
      /** Of the latest move. */
      ticket?: string;
      /** The other server in that move. */
      url?: string;
      /** The world's id there. */
      world?: string;
    };
  };
}

export type Reason = "parse_error" | "invalid_request" | "unknown_method" | "invalid_params" | "not_found" | "already_exists" | "does_not_fit" | "occupied" | "no_route" | "unauthorized" | "forbidden" | "limit" | "unavailable";

/** A distance along a track, or one of its ends. */
export type At = number | "start" | "end";

export type Bogie = [number, number, number];

export type Car = {
  /** Over couplers. */
  length: number;
  /** In a straight line. */
  bogie_spacing: number;
  /** A train that it leads is not pushing. */
  engine: boolean;
  /** Its nose points to the back of the list. */
  flipped?: boolean;
  /** Kilograms. If all cars have one, the train's traction is their sum. */
  mass?: number;
  /** As in traction; 1 if unset. */
  rotating_factor?: number;
  /** As in traction. */
  force?: Array<[number, number]>;
  /** As in traction. */
  resistance?: [number, number, number];
  /** The game's own data. */
  meta?: Meta;
};

export type CarInput = {
  /** Over couplers. */
  length: number;
  /** By default 0.7 of the length. */
  bogie_spacing?: number;
  /** If no car of a powered train says, the first is one. */
  engine?: boolean;
  /** Its nose points to the back of the list. */
  flipped?: boolean;
  /** Kilograms. If all cars have one, the train's traction is their sum. */
  mass?: number;
  /** As in traction; 1 if unset. */
  rotating_factor?: number;
  /** As in traction. */
  force?: Array<[number, number]>;
  /** As in traction. */
  resistance?: [number, number, number];
  /** Repeats the car. By default 1. */
  count?: number;
  /** The game's own data. */
  meta?: Meta;
};

export type Cause = "dwell" | "timetable" | "headway" | "hold" | "train" | "stop_full" | "stop_gone" | "not_connected" | "one_way" | "curve" | "class" | "cannot_reverse" | "too_long" | "grade" | "buffer" | "access" | "turnout" | "signal";

export type Clock = {
  /** Only `step` moves time. */
  paused: boolean;
  /** Simulated seconds to a real one. */
  speed: number;
  /** Ticks to a simulated second. */
  tick_rate: number;
};

/** The params of the notification `closing`, a connection's last message. */
export type Closing = {
  /** Why the server ends the connection. */
  reason: "shutdown" | "expired" | "unauthorized" | "too_slow" | "full" | "storage";
  /** The same, for people. */
  message: string;
};

export type Conflict = {
  /** The other track. */
  track: string;
  /** The team or player that may change it. */
  owner?: string;
  /** Its stops that reach into the conflict. */
  stops: Array<string>;
};

/** The params of the notification `delta`. */
export type Delta = {
  /** The tick at which all of it is true. */
  tick: number;
  /** Empty the mirror first. */
  reset?: boolean;
  /** In the first delta, and when it changes. */
  clock?: Clock;
  /** In the first delta, and when they change. */
  settings?: Settings;
  /** What changed. The events detail has none. */
  patch?: Patch;
  /** What happened, in order. */
  events: Array<Event>;
  /** Another part of this delta follows. */
  more?: boolean;
};

/** Along a track: forward is the way in which `at` grows. */
export type Direction = "forward" | "backward";

export type Drive = {
  /** The speed that it makes for, unless it is driven by throttle. */
  speed?: number;
  /** The share of its force that it uses. */
  throttle?: number;
  /** The share of its braking that it uses. */
  brake?: number;
  /** Its choice at turnouts. */
  turn: Turn;
  /** It will couple to the train that it comes to. */
  couple?: boolean;
  /** It has yet to stop and reverse. */
  reversing?: boolean;
};

/** The `data` of an error. */
export type ErrorData = {
  /** One of the keys of components.errors. */
  reason: string;
  /** The parameter at fault. */
  path?: string;
  /** The train in the way. */
  train?: string;
  /** Why there is no route. */
  why?: Why;
  /** The command at fault in a transaction. */
  index?: number;
};

export type Event = {
  /** What happened. */
  type: EventType;
  /** When. */
  tick: number;
  /** Counts the world's events from 1. */
  seq: number;
  /** In every event but deadlock. */
  train?: string;
  /** In arrived, departed and passed. */
  stop?: string;
  /** In the same, the index of the order that was served. */
  order?: number;
  /** In coupled, the train that is gone; in uncoupled, the new one. */
  other?: string;
  /** In no_route. */
  why?: Why;
  /** In deadlock. */
  trains?: Array<string>;
};

export type EventType = "arrived" | "departed" | "passed" | "reversed" | "rerouted" | "no_route" | "deadlock" | "stalled" | "removed" | "delayed" | "coupled" | "uncoupled";

/** Times are seconds on the world's clock. */
export type Halt = {
  /** The index of the order. */
  order: number;
  /** The stop or platform. */
  stop: string;
  /** When the train should get there. */
  arrival: number;
  /** When it should leave, if that is known. */
  departure?: number;
};

/** A place where a new track joins another, or itself. */
export type Join = {
  /** The new track. */
  track: string;
  /** The distance along it. */
  at: number;
  /** The junction there. */
  junction: string;
  /** The track that it joins. */
  other: string;
  /** The distance along that. */
  other_at: number;
};

/** A track's end or a join. Trains pass from one side to the other. */
export type Junction = {
  /** East. */
  x: number;
  /** North. */
  y: number;
  /** Up. */
  z: number;
  /** Degrees anticlockwise from east. */
  heading: number;
  /** Its legs, each leading away from it. */
  sides: [Array<Place>, Array<Place>];
  /** The legs that it is locked to. */
  lock?: Array<Place>;
  /** The two legs that a turnout's blades connect. Only with `positions`. */
  position?: Array<Place>;
  /** The game's own data. */
  meta?: Meta;
};

export type JunctionResult = {
  /** East. */
  x: number;
  /** North. */
  y: number;
  /** Up. */
  z: number;
  /** Degrees anticlockwise from east. */
  heading: number;
  /** Its legs, each leading away from it. */
  sides: [Array<Place>, Array<Place>];
  /** The legs that it is locked to. */
  lock?: Array<Place>;
  /** The two legs that a turnout's blades connect. Only with `positions`. */
  position?: Array<Place>;
  /** The game's own data. */
  meta?: Meta;
  /** Its name. */
  id: string;
};

export type Law = [number, number, number, number, number, number];

/** A stretch of one track. It runs backward if `to` is less than `from`. */
export type Leg = {
  /** The track. */
  track: string;
  /** Where the stretch begins. */
  from: number;
  /** Where it ends. */
  to: number;
};

/** Any object of up to 4 KiB with no null in it. Its numbers keep every digit. */
export type Meta = Record<string, unknown>;

/** A train as the motion detail shows it. */
export type MotionTrain = {
  /** In the order in which it was built. */
  cars: Array<Car>;
  /** The sum of its cars'. */
  length: number;
  /** Metres a second. */
  max_speed: number;
  /** The most, in metres a second squared. */
  acceleration: number;
  /** The most, in metres a second squared. */
  braking: number;
  /** It may swap head and tail. */
  can_reverse: boolean;
  /** False if it cannot move by itself; else absent. */
  powered?: boolean;
  /** The higher goes first; 0 if unset. */
  priority?: number;
  /** What a track's `only` must list. */
  class?: string;
  /** Its weight and pull. */
  traction?: Traction;
  /** Its orders. */
  schedule: Schedule;
  /** What its driver asks for, while it is driven. */
  drive?: Drive;
  /** The team or player that may change it. */
  owner?: string;
  /** The game's own data. */
  meta?: Meta;
  /** The index of its present order. */
  order: number;
  /** What it is doing. */
  status: Status;
  /** The last car leads. */
  reversed: boolean;
  /** The trains in its way, while it waits. */
  waiting_for?: Array<string>;
  /** Where it is stored. */
  depot?: string;
  /** Why it stands. */
  why?: Why;
  /** The rails under it and ahead of it, unless it is stored. */
  path?: Path;
  /** How it moves along them. */
  law: Law;
};

/** A port that meets no track. Its heading leads out of the tile. */
export type OpenPort = {
  /** East. */
  x: number;
  /** North. */
  y: number;
  /** Up. */
  z: number;
  /** Degrees anticlockwise from east. */
  heading: number;
  /** In the map's cells. */
  port: Port;
};

/** Has one of stop, station, via and couple. A via takes only optional and meta. */
export type Order = {
  /** Halt at this stop. */
  stop?: string;
  /** Halt at any platform of this station. */
  station?: string;
  /** Pass this stop. */
  via?: string;
  /** Go to this train of the same owner's, and couple to it. */
  couple?: string;
  /** On arrival, uncouple the cars after this index. */
  uncouple?: number;
  /** The part that goes on with these orders; by default the front. */
  keep?: TrainPart;
  /** The name of the train that the other part makes. */
  as?: string;
  /** Seconds to stand there. By default 0. */
  dwell?: number;
  /** Stay until released. By default false. */
  hold?: boolean;
  /** Leave no sooner than this many seconds after tick 0. */
  depart_at?: number;
  /** Leave only at depart_at plus a multiple of this. */
  depart_every?: number;
  /** Leave at least this long after the last train that did. */
  headway?: number;
  /** A train that misses a depart_every time by no more than this leaves at once. */
  late_tolerance?: number;
  /** Pass over it if it has no route or no place. By default false. */
  optional?: boolean;
  /** The game's own data. */
  meta?: Meta;
};

/** What a driver sees. Distances are from the head. */
export type Outlook = {
  /** The speed allowed now. */
  limit: number;
  /** The next speed allowed; `limit` if none differs. */
  next_limit: number;
  /** Where that begins; 0 if none differs. */
  next_limit_distance: number;
  /** How far the train may go. */
  authority: number;
  /** The next few that face it. */
  signals: Array<SignalAhead>;
  /** The next few at which a driver can still choose. */
  turnouts: Array<TurnoutAhead>;
  /** The way ahead. */
  legs: Array<Leg>;
};

/** A JSON Merge Patch (RFC 7386) of the state. */
export type Patch = {
  /** By id. */
  tracks?: Record<string, {
    /** In plan. */
    length?: number | null;
    /** Its pose at 0. */
    start?: Pose | null;
    /** Its pose at `length`. */
    end?: Pose | null;
    /** Trains may only go forward. */
    one_way?: boolean | null;
    /** Routes that go the other way cost more. */
    preferred?: Direction | null;
    /** The classes of train that may use it. */
    only?: Array<string> | null;
    /** Over the whole track. */
    speed_limit?: number | null;
    /** Over parts of it. The lower limit holds. */
    speed_limits?: Array<SpeedRange> | null;
    /** From start to end. */
    pieces?: Array<Piece> | null;
    /** The team or player that may change it. */
    owner?: string | null;
    /** The game's own data. */
    meta?: Meta | null;
  } | null>;
  /** By id. */
  junctions?: Record<string, {
    /** East. */
    x?: number | null;
    /** North. */
    y?: number | null;
    /** Up. */
    z?: number | null;
    /** Degrees anticlockwise from east. */
    heading?: number | null;
    /** Its legs, each leading away from it. */
    sides?: [Array<Place>, Array<Place>] | null;
    /** The legs that it is locked to. */
    lock?: Array<Place> | null;
    /** The two legs that a turnout's blades connect. Only with `positions`. */
    position?: Array<Place> | null;
    /** The game's own data. */
    meta?: Meta | null;
  } | null>;
  /** By id. */
  stops?: Record<string, {
    /** The track that its centre is on. */
    track?: string | null;
    /** Its centre. */
    at?: number | null;
    /** Along the track. */
    length?: number | null;
    /** The station that it is a platform of. */
    station?: string | null;
    /** It may reach past its track's ends. */
    over_joins?: boolean | null;
    /** What it covers, if over_joins. */
    legs?: Array<Leg> | null;
    /** Trains that halt here leave the track. */
    depot?: boolean | null;
    /** How many trains may be bound for it at once. */
    limit?: number | null;
    /** The team or player that may change it. */
    owner?: string | null;
    /** The game's own data. */
    meta?: Meta | null;
  } | null>;
  /** By id. */
  signals?: Record<string, {
    /** The track. */
    track?: string | null;
    /** The distance along it. */
    at?: number | null;
    /** The way along it. */
    direction?: Direction | null;
    /** It stops every train that still can stop. */
    hold?: boolean | null;
    /** Clear while a train has leave to pass. */
    aspect?: "stop" | "clear" | null;
    /** The team or player that may change it. */
    owner?: string | null;
    /** The game's own data. */
    meta?: Meta | null;
  } | null>;
  /** By id. */
  trains?: Record<string, {
    /** In the order in which it was built. */
    cars?: Array<Car> | null;
    /** The sum of its cars'. */
    length?: number | null;
    /** Metres a second. */
    max_speed?: number | null;
    /** The most, in metres a second squared. */
    acceleration?: number | null;
    /** The most, in metres a second squared. */
    braking?: number | null;
    /** It may swap head and tail. */
    can_reverse?: boolean | null;
    /** False if it cannot move by itself; else absent. */
    powered?: boolean | null;
    /** The higher goes first; 0 if unset. */
    priority?: number | null;
    /** What a track's `only` must list. */
    class?: string | null;
    /** Its weight and pull. */
    traction?: Traction | null;
    /** Its orders. */
    schedule?: Schedule | null;
    /** What its driver asks for, while it is driven. */
    drive?: Drive | null;
    /** The team or player that may change it. */
    owner?: string | null;
    /** The game's own data. */
    meta?: Meta | null;
    /** The index of its present order. */
    order?: number | null;
    /** What it is doing. */
    status?: Status | null;
    /** The last car leads. */
    reversed?: boolean | null;
    /** The trains in its way, while it waits. */
    waiting_for?: Array<string> | null;
    /** Where it is stored. */
    depot?: string | null;
    /** Why it stands. */
    why?: Why | null;
    /** Metres a second. */
    speed?: number | null;
    /** How far its head has rolled. */
    odometer?: number | null;
    /** Its leading end. A stored train has no head, bogies or turnouts. */
    head?: Place | null;
    /** Two a car, in the order of `cars`. */
    bogies?: Array<Bogie> | null;
    /** Those under it, head first. */
    turnouts?: Array<Turnout> | null;
    /** The view ahead, while it is driven. */
    outlook?: Outlook | null;
  } | null | {
    /** In the order in which it was built. */
    cars?: Array<Car> | null;
    /** The sum of its cars'. */
    length?: number | null;
    /** Metres a second. */
    max_speed?: number | null;
    /** The most, in metres a second squared. */
    acceleration?: number | null;
    /** The most, in metres a second squared. */
    braking?: number | null;
    /** It may swap head and tail. */
    can_reverse?: boolean | null;
    /** False if it cannot move by itself; else absent. */
    powered?: boolean | null;
    /** The higher goes first; 0 if unset. */
    priority?: number | null;
    /** What a track's `only` must list. */
    class?: string | null;
    /** Its weight and pull. */
    traction?: Traction | null;
    /** Its orders. */
    schedule?: Schedule | null;
    /** What its driver asks for, while it is driven. */
    drive?: Drive | null;
    /** The team or player that may change it. */
    owner?: string | null;
    /** The game's own data. */
    meta?: Meta | null;
    /** The index of its present order. */
    order?: number | null;
    /** What it is doing. */
    status?: Status | null;
    /** The last car leads. */
    reversed?: boolean | null;
    /** The trains in its way, while it waits. */
    waiting_for?: Array<string> | null;
    /** Where it is stored. */
    depot?: string | null;
    /** Why it stands. */
    why?: Why | null;
    /** The rails under it and ahead of it, unless it is stored. */
    path?: Path | null;
    /** How it moves along them. */
    law?: Law | null;
  } | null>;
};

export type Path = {
  /** Where it begins, on the odometer's scale. */
  start: number;
  /** From the tail onwards. */
  pieces: Array<PathPiece>;
};

/** Without x, y, z and heading, it begins where the one before ends. */
export type PathPiece = [number, number?, number?, number?, number?, number?, number?];

/** A straight, or an arc if it has a radius. */
export type Piece = {
  /** In plan. */
  length: number;
  /** Of an arc. */
  radius?: number;
  /** Degrees; positive turns left. */
  angle?: number;
  /** Percent. */
  grade: number;
};

/** A straight has a length. An arc has a radius and an angle. */
export type PieceInput = {
  /** In plan. */
  length?: number;
  /** Of an arc. */
  radius?: number;
  /** Degrees; positive turns left. */
  angle?: number;
  /** Percent, in place of the track's. */
  grade?: number;
};

export type Place = {
  /** The track. */
  track: string;
  /** The distance along it. */
  at: number;
  /** The way along it. */
  direction: Direction;
};

export type PlaceInput = {
  /** The track. */
  track: string;
  /** Where on it. */
  at: At;
  /** The way that the new track runs there. By default forward, or away from a named end. */
  direction?: Direction;
};

export type PointInput = {
  /** East. */
  x: number;
  /** North. */
  y: number;
  /** Up. By default that of the point before, or 0. */
  z?: number;
};

/** The middle of one side of a cell. In a tileset, counted from the tile's own cell. */
export type Port = [number, number, "E" | "N" | "W" | "S"];

export type Pose = {
  /** East. */
  x: number;
  /** North. */
  y: number;
  /** Up. */
  z: number;
  /** Degrees anticlockwise from east. */
  heading: number;
};

export type PoseInput = {
  /** East. */
  x: number;
  /** North. */
  y: number;
  /** Up. By default that of the point before, or 0. */
  z?: number;
  /** Along the new track. `from` needs it, except with `through`. */
  heading?: number;
};

export type Region = {
  /** West edge. */
  min_x: number;
  /** South edge. */
  min_y: number;
  /** East edge. */
  max_x: number;
  /** North edge. */
  max_y: number;
};

export type RouteBy = "distance" | "time";

export type Schedule = {
  /** Empty if the train has none. */
  orders: Array<Order>;
  /** Start again after the last. */
  repeat: boolean;
};

export type Settings = {
  /** Metres added to a route for a reversal. */
  reversal_penalty: number;
  /** The extra cost of a metre with no engine leading. */
  push_penalty: number;
  /** Trains keep this far apart in plan. */
  clearance: number;
  /** Unless they are this far apart in height. */
  headroom: number;
  /** Limits speed on curves. */
  lateral_acceleration?: number;
  /** Seconds of waiting before `delayed`; 600 if unset. */
  delayed_after?: number;
  /** Who may use an owner's track; open if unset. */
  access?: "open" | "owner";
  /** What a route's cost measures; distance if unset. */
  route_by?: RouteBy;
  /** The extra cost of a metre against a track's preferred direction; 1 if unset. */
  wrong_way_penalty?: number;
};

/** It governs the trains that pass it in its direction. */
export type Signal = {
  /** The track. */
  track: string;
  /** The distance along it. */
  at: number;
  /** The way along it. */
  direction: Direction;
  /** It stops every train that still can stop. */
  hold: boolean;
  /** Clear while a train has leave to pass. */
  aspect: "stop" | "clear";
  /** The team or player that may change it. */
  owner?: string;
  /** The game's own data. */
  meta?: Meta;
};

export type SignalAhead = {
  /** The signal. */
  signal: string;
  /** From the head. */
  distance: number;
  /** Clear once this train has leave to pass. */
  aspect: "stop" | "clear";
};

export type SignalResult = {
  /** The track. */
  track: string;
  /** The distance along it. */
  at: number;
  /** The way along it. */
  direction: Direction;
  /** It stops every train that still can stop. */
  hold: boolean;
  /** Clear while a train has leave to pass. */
  aspect: "stop" | "clear";
  /** The team or player that may change it. */
  owner?: string;
  /** The game's own data. */
  meta?: Meta;
  /** Its name. */
  id: string;
};

export type SpeedRange = {
  /** Where the limit begins. */
  from: number;
  /** Where it ends. */
  to: number;
  /** Metres a second. */
  speed_limit: number;
};

export type SpeedRangeInput = {
  /** Where the limit begins. */
  from: number;
  /** Where it ends. */
  to: number;
  /** Metres a second. */
  speed_limit: number;
};

export type State = {
  /** By id. */
  tracks: Record<string, Track>;
  /** By id. */
  junctions: Record<string, Junction>;
  /** By id. */
  stops: Record<string, Stop>;
  /** By id, once the world has had one. */
  signals?: Record<string, Signal>;
  /** By id. */
  trains: Record<string, Train>;
};

export type Status = "idle" | "running" | "dwelling" | "waiting" | "no_route" | "stalled" | "stored";

export type Stop = {
  /** The track that its centre is on. */
  track: string;
  /** Its centre. */
  at: number;
  /** Along the track. */
  length: number;
  /** The station that it is a platform of. */
  station?: string;
  /** It may reach past its track's ends. */
  over_joins?: boolean;
  /** What it covers, if over_joins. */
  legs?: Array<Leg>;
  /** Trains that halt here leave the track. */
  depot?: boolean;
  /** How many trains may be bound for it at once. */
  limit?: number;
  /** The team or player that may change it. */
  owner?: string;
  /** The game's own data. */
  meta?: Meta;
};

export type StopResult = {
  /** The track that its centre is on. */
  track: string;
  /** Its centre. */
  at: number;
  /** Along the track. */
  length: number;
  /** The station that it is a platform of. */
  station?: string;
  /** It may reach past its track's ends. */
  over_joins?: boolean;
  /** What it covers, if over_joins. */
  legs?: Array<Leg>;
  /** Trains that halt here leave the track. */
  depot?: boolean;
  /** How many trains may be bound for it at once. */
  limit?: number;
  /** The team or player that may change it. */
  owner?: string;
  /** The game's own data. */
  meta?: Meta;
  /** Its name. */
  id: string;
};

export type Tile = {
  /** Its name in the tileset. */
  tile: string;
  /** [i, j]. */
  cell: [number, number];
  /** Swaps north and south. By default false. */
  mirror?: boolean;
  /** 0, 90, 180 or 270, anticlockwise, after mirroring. By default 0. */
  rotate?: number;
};

export type TileKind = {
  /** The ways across it. */
  paths: Array<[Port, Port]>;
};

export type Track = {
  /** In plan. */
  length: number;
  /** Its pose at 0. */
  start: Pose;
  /** Its pose at `length`. */
  end: Pose;
  /** Trains may only go forward. */
  one_way: boolean;
  /** Routes that go the other way cost more. */
  preferred?: Direction;
  /** The classes of train that may use it. */
  only?: Array<string>;
  /** Over the whole track. */
  speed_limit?: number;
  /** Over parts of it. The lower limit holds. */
  speed_limits?: Array<SpeedRange>;
  /** From start to end. */
  pieces: Array<Piece>;
  /** The team or player that may change it. */
  owner?: string;
  /** The game's own data. */
  meta?: Meta;
};

export type TrackEnd = PoseInput | PlaceInput;

export type TrackResult = {
  /** In plan. */
  length: number;
  /** Its pose at 0. */
  start: Pose;
  /** Its pose at `length`. */
  end: Pose;
  /** Trains may only go forward. */
  one_way: boolean;
  /** Routes that go the other way cost more. */
  preferred?: Direction;
  /** The classes of train that may use it. */
  only?: Array<string>;
  /** Over the whole track. */
  speed_limit?: number;
  /** Over parts of it. The lower limit holds. */
  speed_limits?: Array<SpeedRange>;
  /** From start to end. */
  pieces: Array<Piece>;
  /** The team or player that may change it. */
  owner?: string;
  /** The game's own data. */
  meta?: Meta;
  /** Its name. */
  id: string;
  /** What it joins. Only in a transaction. */
  joins?: Array<Join>;
  /** Tracks that it is in conflict with. Only in a transaction. */
  conflicts?: Array<Conflict>;
};

/** Makes acceleration depend on weight, pull, resistance and the grade. */
export type Traction = {
  /** Kilograms. */
  mass: number;
  /** Adds the inertia of turning parts. By default 1. */
  rotating_factor?: number;
  /** [speed, newtons] by rising speed; linear between them, constant beyond. */
  force: Array<[number, number]>;
  /** a + b v + c v^2, in newtons. */
  resistance: [number, number, number];
};

export type Train = {
  /** In the order in which it was built. */
  cars: Array<Car>;
  /** The sum of its cars'. */
  length: number;
  /** Metres a second. */
  max_speed: number;
  /** The most, in metres a second squared. */
  acceleration: number;
  /** The most, in metres a second squared. */
  braking: number;
  /** It may swap head and tail. */
  can_reverse: boolean;
  /** False if it cannot move by itself; else absent. */
  powered?: boolean;
  /** The higher goes first; 0 if unset. */
  priority?: number;
  /** What a track's `only` must list. */
  class?: string;
  /** Its weight and pull. */
  traction?: Traction;
  /** Its orders. */
  schedule: Schedule;
  /** What its driver asks for, while it is driven. */
  drive?: Drive;
  /** The team or player that may change it. */
  owner?: string;
  /** The game's own data. */
  meta?: Meta;
  /** The index of its present order. */
  order: number;
  /** What it is doing. */
  status: Status;
  /** The last car leads. */
  reversed: boolean;
  /** The trains in its way, while it waits. */
  waiting_for?: Array<string>;
  /** Where it is stored. */
  depot?: string;
  /** Why it stands. */
  why?: Why;
  /** Metres a second. */
  speed: number;
  /** How far its head has rolled. */
  odometer: number;
  /** Its leading end. A stored train has no head, bogies or turnouts. */
  head?: Place;
  /** Two a car, in the order of `cars`. */
  bogies?: Array<Bogie>;
  /** Those under it, head first. */
  turnouts?: Array<Turnout>;
  /** The view ahead, while it is driven. */
  outlook?: Outlook;
};

export type TrainPart = "front" | "rear";

export type TrainResult = {
  /** In the order in which it was built. */
  cars: Array<Car>;
  /** The sum of its cars'. */
  length: number;
  /** Metres a second. */
  max_speed: number;
  /** The most, in metres a second squared. */
  acceleration: number;
  /** The most, in metres a second squared. */
  braking: number;
  /** It may swap head and tail. */
  can_reverse: boolean;
  /** False if it cannot move by itself; else absent. */
  powered?: boolean;
  /** The higher goes first; 0 if unset. */
  priority?: number;
  /** What a track's `only` must list. */
  class?: string;
  /** Its weight and pull. */
  traction?: Traction;
  /** Its orders. */
  schedule: Schedule;
  /** What its driver asks for, while it is driven. */
  drive?: Drive;
  /** The team or player that may change it. */
  owner?: string;
  /** The game's own data. */
  meta?: Meta;
  /** The index of its present order. */
  order: number;
  /** What it is doing. */
  status: Status;
  /** The last car leads. */
  reversed: boolean;
  /** The trains in its way, while it waits. */
  waiting_for?: Array<string>;
  /** Where it is stored. */
  depot?: string;
  /** Why it stands. */
  why?: Why;
  /** Metres a second. */
  speed: number;
  /** How far its head has rolled. */
  odometer: number;
  /** Its leading end. A stored train has no head, bogies or turnouts. */
  head?: Place;
  /** Two a car, in the order of `cars`. */
  bogies?: Array<Bogie>;
  /** Those under it, head first. */
  turnouts?: Array<Turnout>;
  /** The view ahead, while it is driven. */
  outlook?: Outlook;
  /** Its name. */
  id: string;
};

export type TransactionCommand = {
  /** The edit. */
  method: "lay_track" | "lay_tiles" | "set_track" | "remove_track" | "lift_track" | "add_stop" | "set_stop" | "remove_stop" | "add_signal" | "set_signal" | "remove_signal" | "set_junction" | "add_train" | "set_train" | "uncouple" | "couple" | "remove_train" | "set_schedule" | "skip_order" | "release" | "drive" | "set_meta" | "set_world" | "set_access" | "set_owner";
  /** As for that method. */
  params?: Record<string, unknown>;
};

export type Turn = "straight" | "left" | "right" | "random";

export type Turnout = {
  /** The turnout. */
  junction: string;
  /** The track that the train comes in by. */
  from: string;
  /** The track that it leaves by. */
  to: string;
};

export type TurnoutAhead = {
  /** The turnout. */
  junction: string;
  /** From the head. */
  distance: number;
};

export type TurnoutInput = {
  /** Ignored, since one that is made again has a new id. */
  junction?: string;
  /** The track that the train came in by. */
  from: string;
  /** The track that it left by. */
  to: string;
};

/** Why a train stands, or has no route. */
export type Why = {
  /** What it waits for, or what is in its way. */
  cause: Cause;
  /** The soonest that it leaves, on the world's clock. */
  until?: number;
  /** The track to look at. */
  track?: string;
  /** The distance along it. */
  at?: number;
  /** The signal that it stands at. */
  signal?: string;
};

/** The params of the notification `world_closed`. The connection stays open. */
export type WorldClosed = {
  /** The connection's world. */
  world: string;
  /** What became of it. */
  reason: "removed" | "moved";
  /** Where it went, if it moved. */
  to?: {
    /** The other server. */
    url: string;
    /** The world's id there. */
    world: string;
  };
};

export type WorldInfo = {
  /** Its name. */
  id: string;
  /** The world's tick. */
  tick: number;
  /** Ticks to a simulated second. */
  tick_rate: number;
  /** Only `step` moves time. */
  paused: boolean;
  /** Simulated seconds to a real one. */
  speed: number;
  /** How many it has. */
  tracks: number;
  /** How many it has. */
  trains: number;
  /** Why it would not load, if it is set aside. */
  damaged?: string;
};
