import type { JSX } from 'preact';
import { useLocation } from 'wouter-preact';
import { shellText } from '../../../server/text/page-shell.js';
import { needsSignIn } from '../data/client.js';
import { connection } from '../data/live.js';
import { useAlerts, useStatus } from '../data/queries.js';
import { language, textOf, theme, timeZone } from '../preferences.js';
import { Badge } from '../ui/badge.js';
import { Button } from '../ui/button.js';
import { Link } from '../ui/link.js';
import { Tabs } from '../ui/tabs.js';
import logo from './logo.svg';

const CONNECTION_TONES = { connecting: 'neutral', live: 'ok', stale: 'warning' } as const;

function Navigation(): JSX.Element {
  const text = textOf(shellText);
  const [path] = useLocation();
  const firing = useAlerts().data?.alerts.filter((alert) => alert.resolvedAt === undefined).length ?? 0;
  const alerts = (
    <>
      {text.alerts} {firing > 0 && <Badge tone="critical">{firing}</Badge>}
    </>
  );
  return (
    <Tabs
      label={text.navigation}
      tabs={[
        { href: '/', label: text.jobs, current: path === '/' || path.startsWith('/jobs/') },
        { href: '/alerts', label: alerts, current: path === '/alerts' },
        { href: '/guide', label: text.guide, current: path === '/guide' },
      ]}
    />
  );
}

function Session(): JSX.Element {
  const text = textOf(shellText);
  return (
    <>
      {useStatus().data?.role === 'reader' && <Badge>{text.readOnly}</Badge>}
      <Badge tone={CONNECTION_TONES[connection.value]}>
        <i class="dot" />
        {text.connection[connection.value]}
      </Badge>
    </>
  );
}

function Preferences(): JSX.Element {
  const text = textOf(shellText);
  const otherLanguage = language.value === 'en' ? 'zh' : 'en';
  const otherTheme = theme.value === 'dark' ? 'light' : 'dark';
  const otherZone = timeZone.value === 'utc' ? 'local' : 'utc';
  return (
    <div>
      <Button
        variant="quiet"
        icon="clock"
        title={text.switchZone[otherZone]}
        onClick={() => (timeZone.value = otherZone)}
      >
        {text.zones[timeZone.value]}
      </Button>
      <Button variant="quiet" lang={otherLanguage} onClick={() => (language.value = otherLanguage)}>
        {shellText[otherLanguage].languageName}
      </Button>
      <Button
        variant="quiet"
        icon={otherTheme === 'dark' ? 'moon' : 'sun'}
        title={text.switchTheme[otherTheme]}
        aria-label={text.switchTheme[otherTheme]}
        onClick={() => (theme.value = otherTheme)}
      />
    </div>
  );
}

export function TopBar(): JSX.Element {
  return (
    <header class="top-bar">
      <div class="page">
        <Link href="/" class="brand">
          <img src={logo} alt="" width={24} height={24} />
          <span>Checkpoint Lens</span>
        </Link>
        {!needsSignIn.value && <Navigation />}
        <div class="row top-bar-tools">
          {!needsSignIn.value && <Session />}
          <Preferences />
        </div>
      </div>
    </header>
  );
}
