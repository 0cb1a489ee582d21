package operations

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/ovation/ovation/internal/app"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/e2e/kit/private"
)

// composedEnvironment asks Compose what the server's container would get. That needs no Docker engine.
func composedEnvironment(t *testing.T, dotEnv string) gjson.Result {
	program, err := exec.LookPath("docker-compose")
	if err != nil {
		kit.Need(t, fmt.Errorf("docker-compose: %w", private.ErrNotInstalled))
	}
	file, err := os.ReadFile("../../../../compose.yaml")
	require.NoError(t, err)
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "compose.yaml"), file, 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(dir, ".env"), []byte(dotEnv), 0o600))

	var complaint bytes.Buffer
	command := exec.Command(program, "config", "--format", "json")
	command.Dir, command.Env, command.Stderr = dir, []string{"HOME=" + dir}, &complaint
	resolved, err := command.Output()
	require.NoError(t, err, &complaint)
	return gjson.GetBytes(resolved, "services.ovation.environment")
}

func TestEverySettingInComposesEnvFileReachesTheServer(t *testing.T) {
	t.Parallel()
	dotEnv, want := "STORE_PASSWORD=hunter2\n", map[string]string{}
	for field := range reflect.TypeFor[app.Settings]().Fields() {
		name := field.Tag.Get("env")
		want[name] = "my-" + field.Name
		dotEnv += name + "=" + want[name] + "\n"
	}
	want["OVATION_ADDR"] = ":8080"
	environment := composedEnvironment(t, dotEnv)
	for name, value := range want {
		assert.Equal(t, value, environment.Get(name).String(), name)
	}
}

func TestComposeUsesItsOwnStoresUnlessOthersAreSet(t *testing.T) {
	t.Parallel()
	environment := composedEnvironment(t, "STORE_PASSWORD=hunter2\nOVATION_JWT_SECRET=secret\n")
	assert.Equal(t, "redis://:hunter2@redis:6379", environment.Get("OVATION_REDIS_URL").String())
	assert.Equal(t, "postgres://ovation:hunter2@postgres:5432/ovation?sslmode=disable", environment.Get("OVATION_DATABASE_URL").String())
}
