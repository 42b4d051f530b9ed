interface SlackUser {
  id: string;
  team_id: string;
  real_name: string;
  tz?: string;
  profile: { email?: string };
  enterprise_user?: { teams: string[] };
  deleted?: boolean;
  is_admin?: boolean;
  is_bot?: boolean;
  is_restricted?: boolean;
  is_ultra_restricted?: boolean;
  is_stranger?: boolean;
}

export interface SlackChannel {
  id: string;
  name: string;
  /** With no list, every user is in it. */
  members?: string[];
  is_private?: boolean;
  is_mpim?: boolean;
  is_ext_shared?: boolean;
  is_pending_ext_shared?: boolean;
}

/** In the shapes that Slack's API gives. A test may change it while the stand-in runs. */
export interface SlackData {
  teamId: string;
  bot: { userId: string; botId: string };
  /** The time of the first message. */
  startsAt: string;
  users: SlackUser[];
  channels: SlackChannel[];
  userGroups: { id: string; handle: string; users: string[] }[];
}

export function demoSlackData(): SlackData {
  const teamId = "T0TEAM";
  const user = (id: string, name: string, email: string, rest: Partial<SlackUser> = {}): SlackUser => ({
    id,
    team_id: teamId,
    real_name: name,
    tz: "America/New_York",
    profile: { email },
    ...rest,
  });
  return {
    teamId,
    bot: { userId: "U0KNACK", botId: "B0KNACK" },
    startsAt: "2026-11-05T10:00:00Z",
    users: [
      user("U0MAYA", "Maya", "maya@team.example"),
      user("U0SAM", "Sam", "sam@team.example", { tz: "Europe/London" }),
      user("U0OLIVE", "Olive", "olive@team.example", { is_admin: true }),
      user("U0GUEST", "Gus", "gus@agency.example", { is_restricted: true }),
      user("U0OUTSIDER", "Otto", "otto@partner.example", { team_id: "T0PARTNER" }),
      { id: "U0KNACK", team_id: teamId, real_name: "Knack", profile: {}, is_bot: true },
    ],
    channels: [
      { id: "C0SUPPORT", name: "support" },
      { id: "C0GENERAL", name: "general" },
      { id: "C0PRIVATE", name: "finance", is_private: true, members: ["U0MAYA", "U0OLIVE"] },
      { id: "C0SHARED", name: "partners", is_ext_shared: true },
      {
        id: "C0GROUPDM",
        name: "mpdm-maya--sam--knack-1",
        is_private: true,
        is_mpim: true,
        members: ["U0MAYA", "U0SAM"],
      },
    ],
    userGroups: [{ id: "S0BILLING", handle: "billing", users: ["U0SAM", "U0OLIVE"] }],
  };
}
