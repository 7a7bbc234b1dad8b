; A texture of glazed tiles, and its palette.
;
; The palette is four ramps of 64 shades, one for each glaze. A texel is the
; start of a ramp plus a few shades of its own, and the light adds the rest.

%ifndef TILES_INC
%define TILES_INC

%include "lib/clamp.inc"
%include "lib/palette.inc"
%include "lib/span.inc"

RAMP_SHADES             equ 64
TEXEL_SHADES            equ 9           ; the most that a texel adds
BLUE_GLAZE              equ 0 * RAMP_SHADES
JADE_GLAZE              equ 1 * RAMP_SHADES
GOLD_GLAZE              equ 2 * RAMP_SHADES
IVORY_GLAZE             equ 3 * RAMP_SHADES

TILE_SIZE               equ TEXTURE_SIZE / 4
DISC_RADIUS             equ 12          ; in half texels, from the tile's middle
BEVEL                   equ 3           ; shades gained per half texel inwards

        section .text

; paint_tiles: fills the texture.
;   Clobbers: AX, BX, CX, DX, BP
paint_tiles:
        mov     bh, 0
.row:
        mov     bl, 0
.texel:
        call    tile_texel
        mov     [texture + bx], al
        inc     bl
        cmp     bl, TEXTURE_SIZE
        jb      .texel
        inc     bh
        cmp     bh, TEXTURE_SIZE
        jb      .row
        ret

; tile_texel: blue and jade tiles in a chequer, each with a disc. Every glaze
; darkens towards its border, which softens the stairs where two meet.
;   In:       BL = U, BH = V
;   Out:      AL = the texel
;   Clobbers: AH, CX, DX, BP
tile_texel:
        mov     al, bl
        call    from_tile_middle
        mov     cx, ax
        mov     al, bh
        call    from_tile_middle
        mov     dx, ax

        mul     al                      ; near the disc's rim, the distance to it
        mov     bp, ax                  ; is (x * x + y * y - r * r) / 2 r
        mov     ax, cx
        mul     al
        add     ax, bp
        sub     ax, DISC_RADIUS * DISC_RADIUS
        mov     bp, 2 * DISC_RADIUS / BEVEL
        push    dx
        cwd
        idiv    bp
        pop     dx
        test    ax, ax
        js      .disc
        at_least cx, dx
        neg     cx
        add     cx, TILE_SIZE           ; the distance to the tile's border
        xchg    ax, cx
        mov     ah, BEVEL
        mul     ah
        at_most ax, cx
        mov     dx, BLUE_GLAZE << 8 | JADE_GLAZE
        jmp     .glaze
.disc:
        neg     ax
        mov     dx, GOLD_GLAZE << 8 | IVORY_GLAZE
.glaze:
        at_most ax, TEXEL_SHADES
        mov     ah, bl
        xor     ah, bh
        test    ah, TILE_SIZE
        jz      .chosen
        mov     dl, dh
.chosen:
        add     al, dl
        ret

; from_tile_middle: how far a texel is from the middle of its tile.
;   In:       AL = U or V
;   Out:      AX = the distance in half texels
from_tile_middle:
        and     ax, TILE_SIZE - 1
        shl     ax, 1
        sub     ax, TILE_SIZE - 1
        drop_sign ax
        ret

        section .data

; Blue and jade are about equally bright, so the pattern does not hide the form.
tile_palette:
        shade    1,  0,  0,  0          ; blue
        shade    1,  1,  2,  7
        shade   17,  3,  7, 24
        shade   23,  8, 31, 60
        shade   22, 48, 58, 63

        shade    1,  1,  2,  7          ; jade
        shade   18,  2, 12, 22
        shade   23,  6, 47, 49
        shade   22, 50, 63, 60

        shade    1,  3,  2,  6          ; gold
        shade   18, 18, 11, 10
        shade   23, 60, 44, 10
        shade   22, 63, 63, 52

        shade    1,  2,  2,  7          ; ivory
        shade   18, 12, 14, 23
        shade   23, 54, 54, 50
        shade   22, 63, 63, 63
        end_of_shades

%endif
