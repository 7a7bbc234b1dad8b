; A short tune for the AdLib, in two voices.
;
; To give an effect music, include this file, call start_tune once, and call
; play_tune in each step. The tune keeps time by the BIOS's clock, so its tempo
; does not depend on the effect's. Every note fades by itself, so there is
; nothing to switch off at the end.

%ifndef TUNE_INC
%define TUNE_INC

%include "lib/adlib.inc"

BIOS_TICKS              equ 46Ch        ; in segment 0; counts 18.2 a second
TICKS_PER_ROW           equ 3
MELODY                  equ 0           ; channels
BASS                    equ 1

        section .text

; start_tune: sets up the instruments.
;   Clobbers: AX, BL, CX, DX, SI, ES
start_tune:
        mov     bl, MELODY
        mov     si, chime
        call    set_instrument
        mov     bl, BASS
        mov     si, plucked_bass
        call    set_instrument
        call    read_ticks
        mov     [tune_ticks], al
        ret

; play_tune: plays the next row of the score, if its time has come.
;   Clobbers: AX, BL, CX, DX, SI, DI, ES
play_tune:
        call    read_ticks
        sub     al, [tune_ticks]
        cmp     al, TICKS_PER_ROW
        jb      .done
        add     byte [tune_ticks], TICKS_PER_ROW
        mov     si, [tune_row]
        mov     bl, MELODY
        mov     al, [melody + si]
        call    .voice
        mov     bl, BASS
        mov     al, [bass + si]
        call    .voice
        inc     si
        and     si, TUNE_ROWS - 1
        mov     [tune_row], si
.done:
        ret
.voice:
        cmp     al, __
        je      .done
        jmp     play_note

; read_ticks: looks at the BIOS's clock.
;   Out:      AL = its lowest byte
;   Clobbers: AH, ES
read_ticks:
        xor     ax, ax
        mov     es, ax
        mov     al, [es:BIOS_TICKS]
        ret

        section .data

tune_row:       dw 0                    ; the next to be played
tune_ticks:     db 0                    ; when the last was due

; Each pair is for the modulator and the carrier: the multiple of the pitch, how
; far it is turned down, the rates of attack and decay, and the level at which
; the decay gives way to the release, with the rate of that.
chime:          db 03h, 01h,  1Ch, 08h,  0F4h, 0F3h,  55h, 45h
plucked_bass:   db 01h, 01h,  12h, 06h,  0F5h, 0F4h,  66h, 46h

; The names of the notes, from C2 to B5, and of a row with no new note.
__              equ 0
%assign OCTAVE 2
%rep 4
C%[OCTAVE]      equ 12 * OCTAVE
D%[OCTAVE]      equ 12 * OCTAVE + 2
E%[OCTAVE]      equ 12 * OCTAVE + 4
F%[OCTAVE]      equ 12 * OCTAVE + 5
G%[OCTAVE]      equ 12 * OCTAVE + 7
A%[OCTAVE]      equ 12 * OCTAVE + 9
B%[OCTAVE]      equ 12 * OCTAVE + 11
%assign OCTAVE OCTAVE + 1
%endrep

; A bar to a line.
melody:         db A4, __, C5, E5, __, D5, C5, __
                db A4, __, C5, F5, __, E5, C5, __
                db G4, __, C5, E5, __, G5, E5, C5
                db D5, __, __, B4, __, G4, B4, __
                db A4, __, C5, E5, __, A5, G5, E5
                db F5, __, E5, D5, __, A4, D5, F5
                db E5, __, D5, B4, __, G4, E4, G4
                db A4, __, __, __, __, __, __, __
TUNE_ROWS       equ $ - melody          ; a power of two

bass:           db A2, __, __, A2, E3, __, A2, __
                db F2, __, __, F2, C3, __, F2, __
                db C3, __, __, C3, G2, __, C3, __
                db G2, __, __, G2, D3, __, G2, __
                db A2, __, __, A2, E3, __, A2, __
                db D3, __, __, D3, A2, __, D3, __
                db E3, __, __, E3, B2, __, E2, __
                db A2, __, E3, __, A3, __, __, __

%endif
