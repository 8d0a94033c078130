package main

import (
	"os"

	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/loop/chat"
)

// useModel gives the project the model that the settings name, if any. It contacts nothing.
func (e *env) useModel(p *levels.Project) error {
	settings := e.ws.Config.Model
	if settings == nil {
		return nil
	}
	server, err := chat.NewServer(chat.ServerConfig{BaseURL: settings.BaseURL, Name: settings.Name, APIKey: os.Getenv(settings.APIKeyEnv)})
	if err != nil {
		return err
	}
	p.Model = &levels.Model{Name: settings.Name, Client: chat.NewClient(server, chat.Options{Protocol: chat.Protocol(settings.Protocol)})}
	return nil
}
