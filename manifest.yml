# Paste this at https://api.slack.com/apps under "Create New App", "From a manifest". See docs/slack.md.
display_information:
  name: Knack
  description: Answers support questions from your records, and learns from corrections.
features:
  bot_user:
    display_name: Knack
    always_online: true
  app_home:
    home_tab_enabled: true
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
oauth_config:
  scopes:
    bot:
      - app_mentions:read
      - channels:history
      - channels:read
      - chat:write
      - groups:history
      - groups:read
      - im:history
      - im:write
      - mpim:history
      - mpim:read
      - reactions:write
      - usergroups:read
      - users:read
      - users:read.email
settings:
  # For HTTP, set this to false and fill in both request URLs.
  socket_mode_enabled: true
  event_subscriptions:
    # request_url: https://knack.example.com/slack/events
    bot_events:
      - app_home_opened
      - app_mention
      - message.channels
      - message.groups
      - message.im
      - message.mpim
  interactivity:
    # request_url: https://knack.example.com/slack/events
    is_enabled: true
  org_deploy_enabled: false
  token_rotation_enabled: false
